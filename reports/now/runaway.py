"""Finds the contexts that are burning money right now, and says what to do about each."""

import shlex
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from seatmeter.client import Client
from seatmeter.db.database import Connection, one
from seatmeter.letter import Letter
from seatmeter.reports.allowance.letters import warning_letter
from seatmeter.reports.costs.clients import read_clients
from seatmeter.reports.costs.owned import Owned
from seatmeter.reports.layout import words

# A context runs away if its hour costs so many times the dearest hour of a busy day, and at least so many dollars.
TIMES_THE_USUAL = 3
LEAST_USD = 15
# The bar for a team with too few days to know what is usual.
_FIRST_DAYS_USD, FIRST_DAYS = 50, 3
HISTORY = timedelta(weeks=4)
# It also runs away if it wakes so often for nothing in an hour, holds so many tokens, and re-reads so many for that.
_IDLE_WAKE_UPS, _HUGE_TOKENS, _IDLE_TOKENS = 6, 150_000, 5_000_000

_WAKERS = {
    "agent_message": "Messages from other agents wake it",
    "queue": "Changes to the queue wake it",
    "watchdog": "A watchdog wakes it",
    "scheduled": "A loop or a schedule wakes it",
    "script": "A script wakes it",
    "task_notification": "Notices from background tasks wake it",
}


@dataclass(frozen=True)
class ActiveContext:
    """What one context did in the last hour. `context_tokens` is its size at its last step."""

    context: str
    seat: str
    machine: str
    runtime: str
    is_subagent: bool
    account: str | None
    repository: str | None
    branch: str | None
    last_step_at: datetime
    context_tokens: int
    steps: int
    unpriced_steps: int
    cost_usd: float
    fast_usd: float
    idle_wake_ups: int
    idle_tokens: int
    idle_trigger: str | None
    client: Client = field(compare=False)

    @property
    def wakes_for_nothing(self) -> bool:
        is_huge = self.context_tokens >= _HUGE_TOKENS
        return is_huge and self.idle_wake_ups >= _IDLE_WAKE_UPS and self.idle_tokens >= _IDLE_TOKENS


@dataclass(frozen=True)
class RunawayBar:
    """A context runs away above `usd` an hour. `usual_usd` is the dearest hour of a busy day, where that is known."""

    usd: float
    usual_usd: float | None = None


@dataclass(frozen=True)
class Runaway:
    active: ActiveContext
    bar: RunawayBar

    @property
    def reason(self) -> str:
        return "idle_wake_ups" if self.active.wakes_for_nothing else "cost"

    @property
    def headline(self) -> str:
        active, seat = self.active, words.clipped(self.active.seat, 40)
        cost = f"{words.cost(active, words.decimals_for(10 * active.cost_usd))} an hour" if active.cost_usd else ""
        if active.wakes_for_nothing:
            return f"{seat} keeps waking for nothing{', at ' if cost else ''}{cost}"
        return f"{'A subagent of ' if active.is_subagent else ''}{seat} is costing {cost}"

    @property
    def where(self) -> str:
        active = self.active
        branch = f", on branch {words.clipped(active.branch, 60)}" if active.branch else ""
        repository = f" {'of' if branch else 'in'} {words.clipped(active.repository, 40)}" if active.repository else ""
        return (
            f"It runs on {active.machine}{branch}{repository}, and holds {words.tokens(active.context_tokens)} tokens."
        )

    @property
    def evidence(self) -> str:
        active = self.active
        if active.wakes_for_nothing:
            woke = f"In the last hour it woke {active.idle_wake_ups} times"
            return f"{woke}, read its whole history each time, and did nothing."
        said = f"It took {words.count(active.steps, 'step')} in the last hour."
        if self.bar.usual_usd is None:
            return said
        return f"{said} Even on a busy day, your dearest context costs about {words.usd(self.bar.usual_usd)} an hour."

    @property
    def action(self) -> str:
        active = self.active
        if active.is_subagent:
            return "If it is stuck, stop it from the session that started it."
        client = active.client
        if active.wakes_for_nothing:
            waker = _WAKERS.get(active.idle_trigger or "", "Something wakes it")
            fresh = f", or type `{client.fresh_command}` in the seat so that it has little to read"
            return f"{waker}. Make that less frequent{fresh if client.fresh_command else ''}."
        stop = f"press {client.stop_key} in the seat" if client.stop_key else "interrupt it"
        shorten = " or ".join(f"`{command}`" for command in (client.compact_command, client.fresh_command) if command)
        if active.context_tokens < _HUGE_TOKENS or not shorten:
            return f"If it is stuck in a loop, {stop}."
        return f"If it is stuck in a loop, {stop}. If not, {shorten} makes its steps cheaper."

    @property
    def command(self) -> str:
        return f"seatmeter steps --context {shlex.quote(words.short_context(self.active.context))}"


def active_contexts(db: Connection, now: datetime) -> list[ActiveContext]:
    clients, rows = read_clients(db), db.execute("select * from active_contexts(%s)", [now])
    return [ActiveContext(**row._asdict(), client=clients[row.runtime]) for row in rows]


def find_runaways(active: list[ActiveContext], bar: RunawayBar) -> list[Runaway]:
    return [Runaway(context, bar) for context in active if context.wakes_for_nothing or context.cost_usd >= bar.usd]


def find_bar(db: Connection, active: list[ActiveContext], now: datetime, own_usd: float | None) -> RunawayBar:
    """`own_usd` is the bar from the settings. Earlier weeks are read only if some context is dear enough to matter."""
    if own_usd or all(context.cost_usd < LEAST_USD for context in active):
        return RunawayBar(own_usd or LEAST_USD)
    # A busy day is dearer than four in five. The last day is left out, so that a runaway does not raise its own bar.
    days = one(
        db,
        """select count(*) as seen, percentile_disc(0.8) within group (order by cost_usd) as usual_usd
        from dearest_hours(%s, %s)""",
        [now - HISTORY, now - timedelta(1)],
    )
    if days.seen < FIRST_DAYS:
        return RunawayBar(max(TIMES_THE_USUAL * (days.usual_usd or 0), _FIRST_DAYS_USD))
    return RunawayBar(max(TIMES_THE_USUAL * days.usual_usd, LEAST_USD), days.usual_usd)


def runaway_letter(runaway: Runaway) -> Letter:
    paragraphs = [f"{runaway.where} {runaway.evidence}", runaway.action, f"To see its steps: `{runaway.command}`"]
    footer = "This comes once a day for each context. `runaway = false` under `[alerts]` turns it off."
    return warning_letter(f"Runaway seat: {runaway.headline}", runaway.headline, paragraphs, paragraphs, footer)


def own_runaway_letter(runaway: Runaway, owned: Owned) -> Letter | None:
    """It leaves out the usual dearest hour, which may be a colleague's."""
    is_own = runaway.active.seat in owned.seats
    return runaway_letter(Runaway(runaway.active, RunawayBar(runaway.bar.usd))) if is_own else None
