"""Last week's findings, each followed by its own measure."""

from dataclasses import replace
from datetime import UTC, timedelta

import pytest

from seatmeter.job.weekly.issuing import record
from seatmeter.reports.advice.followed_up import FollowedUp, Measured
from seatmeter.reports.compare.noticed.running_total import Lasting
from seatmeter.reports.compare.noticed.shifts import Shift
from seatmeter.reports.costs.causes import Cause
from seatmeter.reports.periods import week_of
from seatmeter.reports.weekly.changed import Changed
from seatmeter.reports.weekly.figures import weekly_report
from seatmeter.reports.weekly.output import weekly_letter
from seatmeter.reports.weekly.sentences import Story
from tests.reports.compare.weeks import CHANGE, work


@pytest.mark.parametrize(
    ("usd", "steps", "said"),
    [
        (9, 100, "fell from $31 to $9"),
        (60, 110, "rose from $31 to $60"),
        (29, 100, "changed little ($31, now $29)"),
        (9, 30, "went from $31 to $9, in step with the amount of work"),
        (31, 300, "went from $31 to $31, against $93 expected for this much work"),
    ],
)
def test_a_fall_is_only_claimed_where_less_work_does_not_explain_it(usd, steps, said):
    weeks = [(Measured("large_files", "ann", 31, 100), Measured("large_files", "ann", usd, steps))]
    assert FollowedUp("large files", weeks).phrase(alone=True) == f"large files {said}"


def test_an_issued_report_hands_on_its_findings_and_its_lasting_changes(team):
    for week in range(-2, 2):
        speed = {"speed": "fast" if week < 0 else "standard"}
        for seat in ("ann", "bob"):
            work(team, week, seat, context=900_000, usage=speed if seat == "ann" else {})
    week = week_of(CHANGE, UTC)
    now = week.shifted(7, UTC).end
    team.run("sync", now=now)

    def report(weeks):
        return weekly_report(team.db, week.shifted(7 * weeks, UTC), now, UTC, for_terminal=True)

    assert report(0).changed.followed_up == []
    record(team.db, report(-1))
    record(team.db, this := report(0))
    # Fast mode doubled the cost of 32 steps, each of which read 900,000 tokens and wrote 100.
    premium = pytest.approx(32 * (0.45 + 0.0025))
    [figures] = [each.as_json() for each in this.changed.followed_up if each.measure == "fast mode"]
    assert (figures["seats"], figures["before_usd"], figures["after_usd"]) == (["ann"], premium, 0)
    assert this.changed.of_seats({"bob"}).noticed == []
    said, later = (" ".join(weekly_letter(Story(each)).text.split()) for each in (this, report(1)))
    assert "ann turned fast mode off on Monday. On the same steps, that saves $14 a week." in said
    assert "Last week's advice: fast mode (ann) fell from $14 to $0" in said
    assert "Doing without fast mode since Dec 14 saved $14 in this week." in later

    def story(*lasting, causes=()):
        told = replace(this, changed=Changed([], [Lasting(*each) for each in lasting], []))
        if causes:
            told.like_for_like.__dict__["causes"] = causes
        return Story(told)

    hour_cache = Shift("cache_lifetime", "ann", "claude_code", "", week.start - timedelta(3), "5m", "1h")
    boot = Shift("boot", "bob", "claude_code", "", week.start - timedelta(2), 9000, 20_000, tokens=11_000)
    saved, added = (" ".join(weekly_letter(story((hour_cache, -30), (boot, usd))).text.split()) for usd in (10, 50))
    assert "The changes that still hold saved $20 in this week, led by the one-hour cache since Dec 11." in saved
    assert "added $20 in this week, led by a larger boot since Dec 12." in added
    assert ("The boot is what" in saved, "The boot is what" in added) == (False, True)
    # The week's cost fell by $14. Cheaper writes are not the reason if the rebuilds that came with them cost more.
    causes = [Cause("cache_lifetime", -10, "", "cheaper writes", seats={"ann": -10}), Cause("steps", -8, "", "less")]
    reasons = [story((hour_cache, usd), causes=causes).headline.partition(": ")[2] for usd in (-10, 5)]
    assert reasons == ["cheaper writes.", "less."]
