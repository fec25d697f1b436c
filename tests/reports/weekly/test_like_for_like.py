"""What the report says when a machine was not seen, or a week has no work."""

import re
from datetime import timedelta

from seatmeter.reports.weekly.output import weekly_letter
from seatmeter.reports.weekly.over_time import weeks_section
from seatmeter.reports.weekly.seats import mail_seats
from seatmeter.reports.weekly.sentences import Story
from tests.lines import MONDAY, seat, step
from tests.reports.costs.test_coverage import day, sync, work
from tests.reports.weekly.test_weekly import DOLLAR, LAST_WEEK, NOW, figures


def dollars(machine, name, *times, folder=None):
    session = f"{machine.claude.name}-{name}"
    machine.write(
        f"{session}.jsonl", seat(name, session), *(step(at, session, **DOLLAR) for at in times), folder=folder
    )


def test_a_laptop_that_is_away_is_left_out_with_the_seat_that_used_it_and_a_fall_is_explained(team, laptops):
    anna, bob = laptops("anna"), laptops("bob")
    dollars(anna, "anna", LAST_WEEK, LAST_WEEK + 1, 0)
    dollars(anna, "builder", 3 * LAST_WEEK)
    dollars(team, "builder", *[LAST_WEEK] * 3, 0)
    dollars(team, "lead", LAST_WEEK, LAST_WEEK, 0, 0)
    dollars(bob, "bob", *[LAST_WEEK] * 6, *[0] * 4)
    anna.run("sync", now=MONDAY + timedelta(4))
    bob.run("sync", now=NOW)
    report, story = figures(team)

    assert story.subject == "Agents cost $6.00 on 2 of 3 machines, down 25%: fewer steps"
    assert (story.caveats.alerts, story.tiles[0]) == ([], ("$6.00", "cost", "−25%"))
    assert story.caveats.basis == [
        "anna last reported on Dec 18, so that machine is left out of both weeks, along with builder, which also "
        "worked there. With the work that is known from there, the week cost at least $8.00."
    ]
    assert story.caveats.basis[0] in " ".join(weekly_letter(story).text.split())
    assert (report["change"], sum(cause["usd"] for cause in report["causes"])) == (-0.25, -2)
    assert (report["total"]["cost_usd"], report["complete"]) == (8, False)
    assert report["left_out"] == {"machines": ["anna"], "seats": ["anna", "builder"]}
    changes = {row[0]: row[2] for row in mail_seats(story.report).rows}
    assert changes == {"bob": "−33%", "lead": "0%", "anna (left out)": "", "builder (left out)": ""}

    ranges = "compare", "--at", "2026-12-14"
    compared = team.json(*ranges, now=NOW)
    assert (compared["before"]["cost_usd"], compared["after"]["cost_usd"], compared["complete"]) == (8, 6, False)
    assert compared["lacks"] != "coverage" == team.json(*ranges, "--seat", "builder", now=NOW)["lacks"]
    assert "anna last reported on Dec 18" in " ".join(team.run(*ranges, now=NOW).out.split())


def test_with_too_little_left_the_week_is_incomplete_and_no_fall_is_claimed(team):
    laptop = team.folder / "laptop"
    dollars(team, "remote", *[LAST_WEEK] * 20, folder=laptop)
    dollars(team, "studio", LAST_WEEK, LAST_WEEK, 0)
    team.settings(machines={"studio": team.claude, "build-2": laptop})
    team.run("sync", now="2026-12-17T10:00")
    laptop.rename(team.folder / "off")
    report, story = figures(team, status=3)
    mail = weekly_letter(story)
    assert story.subject == "Incomplete, 1 of 2 machines missing: agents cost at least $1.00 last week"
    assert story.caveats.alerts[0].startswith("A folder of build-2's transcripts has been missing since Thursday")
    assert (report["change"], report["causes"], report["gaps"][0]["kind"]) == (None, [], "silent_machine")
    assert [row[:2] for row in mail_seats(story.report).rows] == [["studio", "$1.00"], ["remote (partial)", "–"]]
    for shown in (mail.text, " ".join(mail.lines), weeks_section(story.report).title):
        assert not re.search(r"down|less|fewer|below|−", shown, re.IGNORECASE), shown

    (team.folder / "off").rename(laptop)
    corrected = Story(figures(team)[1].report, is_corrected=True)
    assert corrected.subject == "Corrected: Agents cost $1.00 last week, down 95%: one seat was inactive"
    assert corrected.lede.startswith("remote took no steps.")
    assert weekly_letter(corrected).lines[0].startswith("This replaces the earlier mail")


def test_a_week_after_one_with_no_work_is_set_against_the_last_that_had_some(team):
    dollars(team, "studio", *[3 * LAST_WEEK] * 4, *[0] * 3)
    report, story = figures(team)
    assert story.subject == "Agents cost $3.00 last week, down 25% on the week of Nov 23: fewer steps"
    assert story.caveats.basis == [
        "No work was recorded in the week before, so this is set against the week of Nov 23."
    ]
    assert report["previous_week"]["start"].startswith("2026-11-23")


def test_files_that_begin_in_mid_week_make_no_incomplete_mail(team):
    work(team, 2, 3, 4)
    sync(team, 7.1)
    first = team.json("explain", now=day(7.3))
    work(team, 7, 8)
    sync(team, 14.1)
    second = team.json("explain", now=day(14.3))
    assert first["subject"] == "Agents cost $0.01 last week, counting from Wednesday"
    assert (second["subject"], second["change"]) == ("Agents cost $0.01 last week", None)


def test_a_newcomer_is_not_set_against_a_week_before_they_began(team):
    dollars(team, "studio", 3 * LAST_WEEK, 0)
    team.write("new.jsonl", seat("newcomer", "new"), step(0, "new"))
    team.run("sync", now="2026-12-21T09:00")
    said = team.run("explain", "--seat", "newcomer", now="2026-12-21T09:00").out
    assert "Your agents cost" in said and "set against" not in said
