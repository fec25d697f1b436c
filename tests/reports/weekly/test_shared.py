from datetime import UTC

from pytest import approx

from seatmeter.reports.advice.ranking import best_claims
from seatmeter.reports.costs.comparison import compare_periods
from seatmeter.reports.costs.contents import contents_in, pieces_kept
from seatmeter.reports.weekly.shared import shared_figures
from tests.reports.advice.worked import NEXT_WEEK, QUEUE, WATCHDOG, WEEK, context


def test_kept_pieces_serve_one_period_for_one_block_and_the_figures_narrow_to_a_seat(team):
    for week in range(2):
        for name, idle in (("ann", 60), ("bob", 90 + 10 * week)):
            wake_ups = [(QUEUE, 1, 1, 170_000), *[(WATCHDOG, 60, 1, 0)] * idle]
            context(team, wake_ups, week * NEXT_WEEK, session=f"{name}{week}", name=name)
    team.run("sync")
    db, after = team.db, WEEK.shifted(7, UTC)

    shared, alone = shared_figures(db, db, WEEK, after, True), compare_periods(db, WEEK, after, seat="bob")
    bobs = shared.of_seats({"bob"})
    assert bobs.comparison.causes == alone.causes != shared.comparison.causes
    assert bobs.comparison.contents_after == alone.contents_after
    assert bobs.comparison.breakdown.by("kind") == alone.breakdown.by("kind")
    assert bobs.what_if.total.cost_usd == approx(alone.team.after.cost_usd)
    assert bobs.remedies_before.total.cost_usd == approx(alone.team.before.cost_usd)
    assert [{saving.seat for saving in claim.savings.contexts} for claim in best_claims(bobs.what_if)] == [{"bob"}]

    with pieces_kept(db, after):
        db.execute("delete from step")
        assert contents_in(db, after) == shared.comparison.contents_after
        assert contents_in(db, WEEK) == []
    assert contents_in(db, after) == []
