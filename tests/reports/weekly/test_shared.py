from datetime import UTC

from pytest import approx

from seatmeter.reports.advice.ranking import best_claims
from seatmeter.reports.costs.comparison import compare_periods
from seatmeter.reports.costs.contents import contents_in, pieces_kept
from seatmeter.reports.weekly.figures import weekly_report
from tests.reports.advice.worked import NEXT_WEEK, QUEUE, WATCHDOG, WEEK, context


def test_kept_pieces_serve_one_period_for_one_block_and_the_figures_narrow_to_a_seat(team):
    for week in range(2):
        for name, idle in (("ann", 60), ("bob", 90 + 10 * week)):
            wake_ups = [(QUEUE, 1, 1, 170_000), *[(WATCHDOG, 60, 1, 0)] * idle]
            context(team, wake_ups, week * NEXT_WEEK, session=f"{name}{week}", name=name)
    team.run("sync")
    db, after = team.db, WEEK.shifted(7, UTC)

    report, alone = weekly_report(db, after, after.end, UTC), compare_periods(db, WEEK, after, seat="bob")
    bobs, what_if = report.comparison.of_seats({"bob"}), report.advice.what_if.of_seats({"bob"})
    assert bobs.causes == alone.causes != report.comparison.causes
    assert bobs.contents_after == alone.contents_after
    assert bobs.breakdown.by("kind") == alone.breakdown.by("kind")
    assert what_if.total.cost_usd == approx(alone.team.after.cost_usd)
    assert [{saving.seat for saving in claim.savings.contexts} for claim in best_claims(what_if)] == [{"bob"}]
    # The week before had the same waste, but no report told of it.
    assert ([finding.status for finding in report.findings], report.changed.followed_up) == (["new"], [])

    with pieces_kept(db, after):
        db.execute("delete from step")
        assert contents_in(db, after) == report.comparison.contents_after
        assert contents_in(db, WEEK) == []
    assert contents_in(db, after) == []
