import json
from datetime import UTC, timedelta

from seatmeter.reports.compare.follow_up import follow_ups
from seatmeter.reports.compare.log import add_change
from seatmeter.reports.layout.export import plain
from seatmeter.reports.periods import week_of
from tests.reports.compare.weeks import CHANGE, work


def week(number):
    return week_of(CHANGE + timedelta(weeks=number), UTC)


def mailed(team, number, later=timedelta(hours=8)):
    return follow_ups(team.db, week(number), week(number).end + later, UTC)


def verdicts(team, weeks=range(-1, 5)):
    team.run("sync")
    return {number: each.result.assessment.verdict for number in weeks for each in mailed(team, number)}


def issue(team, *numbers):
    for number in numbers:
        start, end = week(number).start, week(number).end
        team.db.execute("insert into issued_report values (%s, %s, %s, %s, 0, 0, '{}')", [start, start, end, end])


def halve(team, tasks=8):
    for number in range(-1, 4):
        work(team, number, tasks=8 if number < 0 else tasks, context=100_000 if number < 0 else 50_000)


def test_a_change_is_followed_up_until_it_has_a_verdict_on_a_full_week(team):
    halve(team)
    add_change(team.db, "fresh starts", CHANGE, None)

    assert verdicts(team) == {0: "cheaper"}


def test_a_change_in_midweek_gets_a_first_look_and_then_its_full_week(team):
    halve(team, tasks=16)
    add_change(team.db, "fresh starts", CHANGE + timedelta(days=1), "builder")

    assert verdicts(team) == {0: "cheaper", 1: "cheaper"}
    [first], [second] = mailed(team, 0), mailed(team, 1)
    assert (first.is_last, first.result.windows.after.end, first.result.windows.before) == (
        False,
        week(0).end,
        first.result.windows.after.shifted(-7, UTC),
    )
    assert (second.is_last, second.result.windows.after.end) == (True, CHANGE + timedelta(days=8))


def test_a_seat_with_few_contexts_is_given_more_weeks(team):
    halve(team, tasks=3)
    add_change(team.db, "fresh starts", CHANGE, None)

    assert verdicts(team) == {0: "too_early", 1: "cheaper"}
    assert mailed(team, 1)[0].command == "seatmeter compare --change 1 --days 14"


def test_three_mails_are_the_most(team):
    halve(team, tasks=1)
    add_change(team.db, "fresh starts", CHANGE, None)

    assert verdicts(team) == {0: "too_early", 1: "too_early", 2: "too_early"}
    assert [mailed(team, number)[0].is_last for number in range(3)] == [False, False, True]


def test_an_old_weeks_report_says_the_same_when_it_is_made_again(team):
    halve(team, tasks=3)
    add_change(team.db, "fresh starts", CHANGE, None)
    team.run("sync")
    first = json.dumps(plain(mailed(team, 0), UTC))
    issue(team, 0, 1, 2)
    add_change(team.db, "a later one", week(2).start, None)

    assert json.dumps(plain(mailed(team, 0, later=timedelta(days=90)), UTC)) == first


def test_a_change_logged_after_its_mail_went_is_in_the_next_mail_only(team):
    halve(team)
    issue(team, 0, 1)
    add_change(team.db, "fresh starts", CHANGE, None, logged_at=week(2).start + timedelta(days=2))

    assert verdicts(team, range(1, 5)) == {2: "cheaper"}
    issue(team, 2, 3)
    assert verdicts(team, range(1, 5)) == {2: "cheaper"}


def test_a_change_logged_just_before_mondays_mail_is_not_told_twice(team):
    halve(team)
    add_change(team.db, "fresh starts", CHANGE, None, logged_at=week(1).start + timedelta(hours=7))
    issue(team, 0)

    assert verdicts(team) == {0: "cheaper"}


def test_the_change_that_is_worth_most_comes_first(team):
    for seat, context in (("steady", 100_000), ("better", 50_000), ("worse", 300_000)):
        work(team, -1, seat)
        work(team, 0, seat, context=context)
        add_change(team.db, seat, CHANGE, seat)
    add_change(team.db, "a seat that never worked", CHANGE, "nobody")
    team.run("sync")

    assert [each.change.seat for each in mailed(team, 0)] == ["worse", "better", "steady", "nobody"]
