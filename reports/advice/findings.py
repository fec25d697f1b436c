"""What is worth doing next: savings that pass a floor, with no dollar claimed twice."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from seatmeter.reports.advice.what_if import Policy, WhatIf
from seatmeter.reports.costs.subagents import Subagents
from seatmeter.reports.layout import words

FLOOR_USD = 10
FLOOR_SHARE = 0.05
_LONG_HISTORY = 100_000
_MOSTLY_BOOT = 0.75
_SWITCHES = ("model_changed", "effort_changed", "tools_changed")


@dataclass(frozen=True)
class Finding:
    kind: str
    seat: str
    usd: float
    evidence: str
    action: str
    context: str
    status: str = "new"

    @property
    def seats(self) -> list[str]:
        return [self.seat]

    @property
    def session(self) -> str:
        return ""

    @property
    def command(self) -> str:
        return f"seatmeter steps --context {words.short_context(self.context)}"


def find(what_if: WhatIf, subagents: Subagents) -> list[Finding]:
    floor = max(FLOOR_USD, FLOOR_SHARE * what_if.team.cost_usd)
    found = [finding for seat, rows in what_if.rows.items() for finding in _of_seat(seat, rows, what_if.policy, floor)]
    found += [finding for finding in _fan_outs(subagents) if finding.usd >= floor]
    return sorted(found, key=lambda finding: (-finding.usd, finding.seat))


def marked(findings: Sequence[Finding], earlier: set[tuple[str, str]]) -> list[Finding]:
    return [replace(f, status="continuing") if (f.kind, f.seat) in earlier else f for f in findings]


def _of_seat(seat: str, rows: Sequence[Any], policy: Policy, floor: float) -> Iterator[Finding]:
    """The larger of history and idleness claims first. Each later finding gets only what is left."""
    history, saving = _history(seat, rows, policy, floor)
    idle = _idle(seat, rows, None, floor)
    if idle and (not history or idle.usd > history.usd):
        history, saving = _history(seat, [row for row in rows if not row.idle], policy, floor)
    elif history:
        idle = _idle(seat, rows, saving, floor)
    left = [row for row in rows if not (idle and row.idle)]
    yield from filter(None, [history, idle, _rebuilds(seat, left, saving, floor)])


def _sum(rows: Sequence[Any], figure: str) -> Any:
    return sum(getattr(row, figure) for row in rows)


def _dearest_context(rows: Sequence[Any], figure: Callable[[Any], float]) -> str:
    sums: dict[str, float] = defaultdict(float)
    for row in rows:
        sums[row.context] += figure(row)
    return max(sorted(sums), key=sums.__getitem__)


def _history(seat: str, rows: Sequence[Any], policy: Policy, floor: float) -> tuple[Finding | None, str | None]:
    """The finding, and the name of the policy behind it."""
    restarts, fresh, compact = _sum(rows, "restarts"), _sum(rows, "fresh_usd"), _sum(rows, "compact_usd")
    carried = _sum(rows, "inherited_tokens") / restarts if restarts else 0
    # A person's next prompt usually builds on the last, so compaction is the fairer advice there.
    conversation = _sum(rows, "human_restarts") > restarts / 2
    can_restart = restarts >= 3 and carried >= _LONG_HISTORY * (1.5 if conversation else 1) and fresh >= floor
    if compact >= floor and (conversation or not can_restart):
        largest = max(row.largest_tokens for row in rows)
        evidence = f"{seat} let its context grow to {words.tokens(largest)} tokens, and every step re-read it."
        action = f"Compact at {words.tokens(policy.compact_at)}, or start fresh when the subject changes."
        context = _dearest_context(rows, lambda row: row.compact_usd)
        return Finding("context", seat, compact, evidence, action, context), "compact"
    if can_restart:
        evidence = f"{seat} carried {words.tokens(carried)} tokens of history into each of {restarts:,} tasks."
        action = "Start it fresh for each task, with a short handover."
        context = _dearest_context(rows, lambda row: row.fresh_usd)
        return Finding("context", seat, fresh, evidence, action, context), "fresh"
    return None, None


def _idle(seat: str, rows: Sequence[Any], saving: str | None, floor: float) -> Finding | None:
    idle = [row for row in rows if row.idle]
    usd = _sum(rows, "no_idle_usd") - (_sum(idle, f"{saving}_usd") if saving else 0)
    if usd < floor:
        return None
    evidence = f"{seat} woke {words.count(_sum(idle, 'wake_ups'), 'time')}, re-read its history and did nothing."
    action = "Wake it only when there is work for it, or batch its notices."
    return Finding("idle_wake_ups", seat, usd, evidence, action, _dearest_context(idle, lambda row: row.cost_usd))


def _rebuilds(seat: str, rows: Sequence[Any], saving: str | None, floor: float) -> Finding | None:
    """Only causes that the team can act on count."""
    figure = f"rebuild_after_{saving}_usd" if saving else "rebuild_usd"
    expired = [row for row in rows if row.rebuild_cause == "expired"]
    switched = [row for row in rows if row.rebuild_cause in _SWITCHES]
    own = max(expired, switched, key=lambda group: _sum(group, figure))
    if _sum(own, figure) < floor:
        return None
    times = words.count(_sum(own, "steps"), "time")
    if own is expired:
        evidence = f"{seat} came back to an expired cache {times}, and paid to write its history again."
        action = "Compact before a long pause, or start fresh after one."
    else:
        evidence = f"{seat} changed model, effort or tools in mid-context {times}, which rewrote its cache."
        action = "Make such changes at the start of a context."
    context = _dearest_context(own, lambda row: getattr(row, figure))
    return Finding("rebuilds", seat, _sum(own, figure), evidence, action, context)


def _fan_outs(subagents: Subagents) -> Iterator[Finding]:
    by_seat = defaultdict(list)
    for row in subagents.fan_outs:
        if row.repeated_boot_usd and row.boot_share >= _MOSTLY_BOOT:
            by_seat[row.seat].append(row)
    for seat, rows in by_seat.items():
        evidence = (
            f"{seat} ran {words.count(len(rows), 'fan-out')} of {_sum(rows, 'runs'):,} subagents in all, "
            "whose work was small beside their boot."
        )
        action = "Give such work to one agent."
        yield Finding("fan_out", seat, _sum(rows, "repeated_boot_usd"), evidence, action, rows[0].context)
