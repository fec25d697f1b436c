"""The answer of `now`: what is running, whether any of it runs away, and where each account stands."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.audit import Audit, audits_at
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import show_table, width, wrapped
from seatmeter.reports.now.runaway import ActiveContext, Runaway, active_contexts, find_bar, find_runaways
from seatmeter.reports.now.surge import Surge, find_surge

_COLUMNS = (
    *("context", "seat", "machine", "runtime", "account", "repository", "branch", "last_step_at", "context_tokens"),
    *("steps", "unpriced_steps", "idle_wake_ups", "cost_usd", "percent", "runaway"),
)
_ACCOUNT_KEYS = ("account", "runtime", "window", "cost_usd", "used_percent", "runs_out_at", "meters", "machines_behind")
# The table of contexts gets the lines of a screen that the sentences leave.
_SCREEN_LINES, _FEWEST_CONTEXTS, _MOST_ACCOUNTS = 23, 3, 4


@dataclass(frozen=True)
class RightNow:
    at: datetime
    # Those that run away come first, and then the dearest.
    active: list[ActiveContext]
    runaways: list[Runaway]
    surge: Surge | None
    audits: list[Audit]

    def percent(self, context: ActiveContext) -> float | None:
        """How much of its account's allowance the context used in the last hour."""
        for audit in self.audits:
            if (
                audit.account == context.account
                and audit.ledger.fit
                and (context.cost_usd or not context.unpriced_steps)
            ):
                counted_usd = context.cost_usd - (0 if audit.owner.counts_fast_mode else context.fast_usd)
                return counted_usd / audit.ledger.fit.usd_per_point
        return None

    @property
    def rows(self) -> list[dict[str, Any]]:
        reasons = {runaway.active: runaway.reason for runaway in self.runaways}
        rows = [vars(each) | {"percent": self.percent(each), "runaway": reasons.get(each)} for each in self.active]
        return [{column: row[column] for column in _COLUMNS} for row in rows]

    def as_json(self) -> dict[str, Any]:
        return {
            "at": self.at,
            "cost_usd": sum(context.cost_usd for context in self.active),
            "contexts": self.rows,
            "accounts": [{key: full[key] for key in _ACCOUNT_KEYS} for full in map(Audit.as_json, self.audits)],
            "team_runaway": self.surge,
        }


def load_right_now(db: Connection, now: datetime, zone: tzinfo, own_bar_usd: float | None) -> RightNow:
    active = active_contexts(db, now)
    runaways = find_runaways(active, find_bar(db, active, now, own_bar_usd))
    in_order = list(dict.fromkeys([*(runaway.active for runaway in runaways), *active]))
    surge = find_surge(db, active, runaways, now, own_bar_usd)
    return RightNow(now, in_order, runaways, surge, audits_at(db, now, now, zone))


def print_right_now(state: RightNow, format: str, zone: tzinfo) -> None:
    print_as(format, zone, terminal=lambda: _show(state), columns=_COLUMNS, rows=state.rows, document=state)


def _show(state: RightNow) -> None:
    gaps = dict.fromkeys(gap.text for audit in state.audits for gap in audit.unseen if gap.may_still_come)
    above = [" ".join([_headline(state), *list(gaps)[:2]])]
    above += [f"{each.headline}. {each.where} {each.evidence} {each.action}" for each in state.runaways[:1]]
    above += [f"{state.surge.headline}. {state.surge.evidence}"] if state.surge else []
    fullest = sorted(state.audits, key=lambda a: -max([a.used_percent or 0, *(m.used_percent for m in a.other_meters)]))
    below = [line for audit in fullest[:_MOST_ACCOUNTS] for line in (*audit.says.filling, f"{audit.says.headline}.")]
    if rest := fullest[_MOST_ACCOUNTS:]:
        below.append(f"`seatmeter allowance` has {words.count(len(rest), 'more account')}.")
    top = "\n\n".join(wrapped(text, width()) for text in above)
    bottom = "\n".join(wrapped(text, width(), hang="  ") for text in below)
    print(top, end="\n\n")
    if state.active:
        # Two blank lines, two of heading and one for the other contexts.
        room = _SCREEN_LINES - len(top.splitlines()) - len(bottom.splitlines()) - 5
        show_table(_table(state, max(room, _FEWEST_CONTEXTS)))
        print()
    print(bottom)


def _headline(state: RightNow) -> str:
    if not state.active:
        return "No step was seen in the last hour."
    many = len(state.runaways)
    verdict = f"{words.count(many, 'context')} {'is' if many == 1 else 'are'}" if many else "Nothing is"
    if state.surge and not many:
        return "The team's total is running away."
    cost_usd = sum(context.cost_usd for context in state.active)
    unpriced = sum(context.unpriced_steps for context in state.active)
    more = f", plus {words.count(unpriced, 'step')} with no price" if unpriced else ""
    spent = f"{words.count(len(state.active), 'context')} cost {words.usd(cost_usd)} in the last hour{more}"
    return f"{verdict} running away. {spent}."


def _table(state: RightNow, most: int) -> Table:
    rows = []
    for index, context in enumerate(state.active[:most]):
        percent = state.percent(context)
        rows.append(
            [
                "!" if index < len(state.runaways) else "",
                context.seat,
                context.branch or "",
                words.short_context(context.context),
                words.tokens(context.context_tokens),
                words.cost(context),
                "–" if percent is None else f"{percent:.1f}%",
            ]
        )
    rest = state.active[most:]
    note = f"{words.count(len(rest), 'other context')} cost {words.usd(sum(each.cost_usd for each in rest))}."
    columns = ["", "Seat", "Branch", "Context", "Size", "Last hour", "Allowance"]
    return Table(columns, rows, names=3, note=note if rest else "").without_empty_columns()
