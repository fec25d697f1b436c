"""The weekly report on one reader's seats. It names no colleague, and gives no colleague's figure.

It is put together field by field, and never copied from the team's. So a figure that is not narrowed here is left out.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

from seatmeter.db.database import Connection
from seatmeter.reports.advice.figures import read_advice
from seatmeter.reports.advice.followed_up import follow_up
from seatmeter.reports.advice.policies.boot import LeanBoot
from seatmeter.reports.advice.what_if import WhatIf
from seatmeter.reports.allowance.sharing import is_own, shared_account_line
from seatmeter.reports.compare.follow_up import FollowUp
from seatmeter.reports.compare.result import ChangeResult
from seatmeter.reports.costs.gaps import own_gaps
from seatmeter.reports.costs.left_out import LeftOut
from seatmeter.reports.costs.owned import Owned, seats_on_machines
from seatmeter.reports.costs.queue import queue_in
from seatmeter.reports.costs.scope import Scope
from seatmeter.reports.costs.sessions import dearest_sessions
from seatmeter.reports.costs.unlogged import counted_by_client, placeholders_by_seat
from seatmeter.reports.costs.work import cost_by_seat, earlier_costs, summed_by_name, work_in
from seatmeter.reports.weekly.behind import read_behind
from seatmeter.reports.weekly.earlier import earlier_findings, measured_findings
from seatmeter.reports.weekly.figures import SESSIONS, Bought, Report, read_dearest_context
from seatmeter.reports.weekly.medians import TeamMedians

# Of what else moved around a logged change, these kinds are read from that one seat's steps.
_OWN_CIRCUMSTANCES = ("model", "effort", "version", "prices", "history")


class OwnReports:
    """What takes a pass over the week's steps is read once, by seat, for any number of readers."""

    def __init__(self, db: Connection, team: Report, people: Collection[Sequence[str]], for_terminal: bool) -> None:
        """`people` has each person's patterns."""
        self.db, self.team, self.for_terminal = db, team, for_terminal
        self.period = period = team.comparison.after
        self.placed = seats_on_machines(db)
        self.medians = TeamMedians(team.comparison, [self.owned(patterns).seats for patterns in people], self.placed)
        self.branches, self.skills = cost_by_seat(db, period, "branch"), cost_by_seat(db, period, "skill")
        self.placeholders = placeholders_by_seat(db, period)
        self.read_queue = cache(queue_in)
        self.earlier = earlier_findings(db, team.week, with_people=True)
        measured = measured_findings(db, team.comparison.before, with_people=True)
        self.measured = [each for each in measured if each.policy != LeanBoot.name]

    def owned(self, patterns: Sequence[str]) -> Owned:
        return Owned.among(self.placed, patterns)

    def report(self, owned: Owned) -> Report:
        db, team, period, seats = self.db, self.team, self.period, owned.seats
        comparison, what_if = team.comparison.of_seats(seats, "In all"), _own_what_if(team.advice.what_if, seats)
        seen = team.left_out.kept(seats)
        followed_up = follow_up([each for each in self.measured if each.seat in seen], what_if)
        is_alone = not comparison.seats[1:]
        placeholder_usd = sum(self.placeholders.get(seat, 0) for seat in sorted(seats))
        report = Report(
            week=team.week,
            now=team.now,
            zone=team.zone,
            price_remedy=team.price_remedy,
            is_trend_whole=team.is_trend_whole,
            only_seats=seats,
            is_alone=is_alone,
            first_step_at=min(row.first_step_at for row in owned.placed),
            last_step_at=max(row.last_step_at for row in owned.placed),
            comparison=comparison,
            left_out=team.left_out.of_owner(owned),
            trend=team.trend.of_seats(seats),
            advice=read_advice(db, period, what_if, team.zone, self.earlier, is_alone, seats),
            bought=self._bought(seats),
            dearest_context=None if self.for_terminal else read_dearest_context(db, period, what_if),
            unlogged=replace(counted_by_client(db, Scope.of(period), seats), placeholder_usd=placeholder_usd),
            gaps=own_gaps(db, comparison, team.gaps),
            # Only the team's total was recorded when earlier weeks were issued.
            restatements=[],
            allowance=[audit for audit in team.allowance if is_own(audit, owned)],
            shared_accounts=[line for audit in team.allowance if (line := shared_account_line(audit, owned))],
            # A change to the whole team is judged on everybody's figures, and its text may name anyone.
            changes=[_own_follow_up(each) for each in team.changes if each.change.seat in seats],
            logged_changes=[change for change in team.logged_changes if change.seat in seats],
            changed=replace(team.changed.of_seats(seats), followed_up=followed_up),
            team_median=self.medians.beside(seats),
        )
        if self.for_terminal:
            return report
        return replace(report, behind=read_behind(db, comparison, report.like_for_like, report.advice))

    def _bought(self, seats: frozenset[str]) -> Bought:
        work = work_in(self.db, self.period, seats, self.read_queue)
        return Bought(
            work,
            earlier_costs(self.db, work, self.period, self.team.zone, seats, self.read_queue),
            summed_by_name(row for row in self.branches if row.seat in seats),
            summed_by_name(row for row in self.skills if row.seat in seats),
            dearest_sessions(self.db, self.period, SESSIONS, seats),
        )


def _own_what_if(team: WhatIf, seats: Collection[str]) -> WhatIf:
    """A boot that was set against a colleague's would give away that one's name and size."""
    own = team.of_seats(seats)
    boots = own.savings.get(LeanBoot.name)
    if boots is None or all(saving.names[0] in seats for saving in boots.contexts):
        return own
    return replace(own, savings={name: each for name, each in own.savings.items() if name != LeanBoot.name})


def _own_follow_up(teams: FollowUp) -> FollowUp:
    """It drops the other seats, which served as a control, and the other logged changes."""
    whole = teams.result
    result = ChangeResult(
        change=whole.change,
        seat=whole.seat,
        windows=whole.windows,
        comparison=whole.comparison,
        assessment=whole.assessment,
        shipped=whole.shipped,
        control=None,
        control_seats=[],
        also_moved=[each for each in whole.also_moved if each.kind in _OWN_CIRCUMSTANCES],
        unseen=whole.unseen,
        left_out=LeftOut(),
        left_out_note="",
        noticed=[each for each in whole.noticed if each.seat == whole.seat],
    )
    return FollowUp(teams.change, teams.headline, result, teams.is_last)
