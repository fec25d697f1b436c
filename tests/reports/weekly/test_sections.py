"""What filled the contexts, what the money bought, and what is too small to show."""

import os
import re
from datetime import UTC, timedelta
from unittest import mock

import pytest

from seatmeter.job.opening import open_installation
from seatmeter.reports.periods import week_of
from seatmeter.reports.weekly.bought import bought_section, bought_sentence, dearest_work
from seatmeter.reports.weekly.carried import carried_shares, dearest_context
from seatmeter.reports.weekly.document import document
from seatmeter.reports.weekly.figures import weekly_report
from seatmeter.reports.weekly.output import weekly_letter, weekly_pages
from seatmeter.reports.weekly.seats import mail_seats
from seatmeter.reports.weekly.sentences import Story
from tests.lines import MONDAY, call, pull_request_link, seat, step, tool_result
from tests.rollouts import Rollout

WEEK = 7 * 86_400
NOW = MONDAY + timedelta(days=7)
DOLLAR = {"input": 200_000, "output": 0}


def report(team, now=NOW):
    team.run("sync", now=now.isoformat())
    return weekly_report(team.db, week_of(MONDAY, UTC), now, UTC)


def read_files(team, start, session, tokens):
    """A boot of 20k, and ten steps that each read a file of so many tokens."""
    size, cached = 20_000, 0
    for number in range(10):
        at, id = start + 2 * number, f"toolu_{session}{number}"
        tools = [call("Read", id, file_path="/work/shop/a.py")]
        team.write(
            f"{session}.jsonl",
            step(at, session, read=cached, write=size - cached, output=0, tools=tools),
            tool_result(at + 1, session, call=id, output="x" * round(2.7 * tokens)),
        )
        cached, size = size, size + tokens


def test_the_report_says_which_history_grew_and_what_it_cost_to_carry(team, monkeypatch):
    read_files(team, -WEEK, "s0", 1000)
    read_files(team, 0, "s1", 10_000)
    found = report(team)
    assert "from 24k to 65k tokens, mostly files read" in [bar.detail for bar in Story(found).waterfall()]
    # The boot is written once at $10 a million and read nine times at $0.50. Nine files are written, and read 36 times.
    boot, files = 0.2 + 9 * 0.01, 9 * 0.1 + 36 * 0.005
    assert carried_shares(found) == [("files read", 79), ("boot", 21)]
    rows = document(Story(found))["contents"]
    assert [(row["source"], row["cost_usd"]) for row in rows[:2]] == [
        ("tool_result", pytest.approx(files, rel=0.01)),
        ("boot", pytest.approx(boot, rel=0.01)),
    ]
    monkeypatch.setattr("seatmeter.reports.weekly.carried._FEWEST_STEPS_TO_DRAW", 10)
    picture = dearest_context(found)
    assert picture.title == "The dearest context reached 110k tokens and cost $1.37"
    # The boot's layer is 20k of 110k tokens high throughout, on a chart of 100 points that stands at 104.
    assert re.findall(r"V([\d.]+)h", picture.blocks[0])[-10:] == ["85.8"] * 10


def test_a_few_pull_requests_are_not_set_against_earlier_weeks_and_one_commit_is_left_out(team):
    for number, (start, steps) in enumerate([(-WEEK, 5), (0, 1), (100, 2), (200, 9)], 1):
        session = f"s{number}"
        work = [step(start + at, session, gitBranch=f"fix/{number}", **DOLLAR) for at in range(steps)]
        team.write(f"{session}.jsonl", *work, pull_request_link(number, at=start + 20, session=session))
    team.write("s5.jsonl", step(0, "s5", tools=[call("Bash", command="git commit")], **DOLLAR), tool_result(1, "s5"))
    found = report(team)
    assert bought_sentence(found) == "Agents opened 3 pull requests at a median of $2.00"
    assert dearest_work(found) == "The dearest pull request was shop#4 (fix/4), at $9.00."
    assert "claude --resume s4" in weekly_pages(Story(found))


def test_queue_items_are_set_against_earlier_weeks_and_the_branches_add_up(team):
    for number, (start, builds) in enumerate([(-WEEK, 3)] * 5 + [(0, 2)] * 4 + [(0, 30)]):
        for name, item, steps in ("builder", f"qitem-{number}", builds), ("reviewer", f"qitem-{number}-b", 1):
            session, at = f"{name}{number}", start + number * 100
            shown = f'"qitemId": "qitem-{number}-b", "handedOffFrom": "qitem-{number}"'
            claim = call("Bash", command=f"rig queue claim {item}")
            branch = f"fix/{number}" if name == "builder" else "HEAD"
            work = [step(at + n, session, gitBranch=branch, tools=[claim], **DOLLAR) for n in range(steps)]
            team.write(f"{session}.jsonl", seat(name, session), *work, tool_result(at + 50, session, output=shown))
    found = report(team)
    assert (
        bought_sentence(found) == "Agents worked on 10 queue items at a median of $1.50 (was $2.00 for the 10 before)"
    )
    [by_branch], [chain] = bought_section(found)[-1].blocks[0]
    assert chain.title == "A usual chain of hand-offs cost $3.00"
    assert chain.blocks[0].rows == [["builder", "3 of 3", "$2.00"], ["reviewer", "3 of 3", "$1.00"]]
    branches = by_branch.blocks[-1].rows
    assert branches[-1] == ["no known branch", "5", "$5.00"] and sum(int(row[1]) for row in branches) == 43
    compared = team.json("compare", "--at", "2026-12-14", now="2026-12-21T09:00")
    assert [compared["cost_per_chain"][side] for side in ("before", "after")] == pytest.approx([4, 43 / 5])


def test_a_codex_step_that_loses_its_cache_is_a_rebuild_and_a_seat_on_both_runtimes_says_so(team):
    for start, lost in ((-WEEK, 0), (0, 80_000)):
        thread = Rollout(start).turn().answer(100_000, 0, 0)
        thread.turn().answer(101_000, 100_000 - lost, 0).write(team.codex)
        team.write("all.jsonl", seat("other", f"o{start}"), step(start, f"o{start}", **DOLLAR), step(start, **DOLLAR))
    found = report(team)
    # gpt-5.4 reads its cache at $0.25 a million, and pays $2.50 for what it lost.
    rebuilds = 0.08 * (2.5 - 0.25)
    assert vars(found.comparison.team.bridge) == pytest.approx(
        {"steps": 0, "context": 0, "rebuilds": rebuilds, "new_input": 0, "output": 0, "rates": 0}, abs=1e-9
    )
    assert [row[0] for row in mail_seats(found).rows] == ["studio (Claude Code and Codex)", "other"]


def test_a_week_before_that_was_cleaned_up_unseen_makes_no_rise(team):
    def work(name, days):
        at = MONDAY + timedelta(days=days)
        os.utime(team.write(f"{name}.jsonl", step(at, name, **DOLLAR)), (at.timestamp(),) * 2)

    work("early", -7)
    team.run("sync", now=(MONDAY - timedelta(days=6)).isoformat())
    (team.claude / "projects" / "-work" / "early.jsonl").unlink()
    for day in (-1, 0, 1, 2, 26):
        work(f"day{day}", day)
    story = Story(report(team, MONDAY + timedelta(days=27)))
    assert story.subject == "Agents cost $3.00 in the week of Dec 14; the week before is incomplete"
    assert "transcripts were deleted" in story.caveats.alerts[0] and not any(tile.change for tile in story.tiles)


def test_placeholder_output_is_estimated_beside_the_total(team):
    team.write("s1.jsonl", step(input=2_000_000, output=0, text="x" * 120_000, message={"stop_reason": None}))
    story = Story(report(team))
    assert (document(story)["total"].cost_usd, document(story)["unlogged_usd"]) == (10, pytest.approx(1))
    assert "An estimated $1.00 more was used but not logged, mostly output." in weekly_letter(story).text
    assert "output was about 9% of the cost" in weekly_pages(story)


def test_a_quiet_week_of_one_person_has_no_one_row_table_and_never_names_the_host(team):
    team.write("s1.jsonl", *(step(at, read=30_000, write=500, output=90_000) for at in (-WEEK, 0, 1, 2)))
    story = Story(report(team))
    pages = weekly_pages(story)
    tables = re.findall(r"</thead>(.*?)</table>", pages, re.DOTALL)
    assert tables and all(table.count("<tr") > 1 for table in tables)
    assert not re.search(r"studio|[Tt]eam|idle wake-ups? cost|Rebuilding", pages + weekly_letter(story).text)


def with_a_budget(team, usd):
    """A week that cost one dollar."""
    team.settings(f"[accounts.team]\nweekly_budget_usd = {usd}")
    team.write("s1.jsonl", step(60, **DOLLAR))
    team.run("sync", now=NOW.isoformat())
    with mock.patch.dict(os.environ, team.env), open_installation(NOW.isoformat()) as installation:
        return weekly_report(installation.db, week_of(MONDAY, UTC), NOW, UTC)


def test_the_tile_does_not_round_a_budget_up_to_all_of_it(team):
    found = with_a_budget(team, 1.003)
    assert Story(found).tiles[-1][:2] == ("99%", "budget used")
    assert "99% of the budget was used" in weekly_letter(Story(found)).text


def test_a_budget_that_is_far_from_used_is_a_tile_in_the_mail_and_a_sentence_in_the_pdf(team):
    story = Story(with_a_budget(team, 10))
    mail = " ".join(weekly_letter(story).text.split())
    assert "10% budget used" in mail and "of the budget" not in mail
    assert "10% of the budget was used" in weekly_pages(story)
