"""Which findings a week gets, and what they say."""

import shlex
import shutil
from dataclasses import replace
from datetime import UTC
from types import SimpleNamespace

import pytest
from pytest import approx

from seatmeter.job.weekly.issuing import record
from seatmeter.reports.periods import week_of
from seatmeter.reports.weekly.advice import reminder_line
from seatmeter.reports.weekly.figures import weekly_report
from seatmeter.reports.weekly.own import OwnReports
from tests.lines import prompt, step
from tests.reports.advice.agent import ClaudeAgent, CodexAgent, carry, work
from tests.reports.advice.worked import NEXT_WEEK, QUEUE, WATCHDOG, WEEK, advice, context, savings
from tests.team import SHARED, needs_shared


def test_a_week_with_no_finding_says_that_nothing_reached_the_floor_and_still_names_the_model(team):
    for task in range(20):
        context(team, [(QUEUE, 1, 30, 2000)], 600 * task, session=f"s{task}")
    found = advice(team)
    assert found.what_if.total.cost_usd > 30 and not found.findings
    assert found.healthy == "No setting or habit that Seatmeter can advise would have saved $5 this week."
    assert found.model.startswith("Sonnet 5 in place of Opus 4.8 would have saved up to $2")
    assert advice(team, WEEK.shifted(7, UTC)).healthy is None


def test_seats_that_are_small_alone_make_one_finding_and_a_large_team_does_not_drown_it(team):
    for seat, wakes in (("ann", 70), ("bob", 40)):
        context(team, [(QUEUE, 1, 1, 70_000), *[(WATCHDOG, 60, 1, 0)] * wakes], session=seat, name=seat)
    [finding] = advice(team).findings
    assert (finding.seats, finding.usd) == (["ann", "bob"], approx(5.5))
    assert finding.evidence.startswith("ann and bob woke 110 times") and finding.session.startswith("ann on shop")

    context(team, [(QUEUE, 1, 1, 150_000), *[(WATCHDOG, 60, 1, 0)] * 150], session="cy", name="cy")
    team.write("big.jsonl", step(0, "big", output=100_000_000))
    assert [finding.seats for finding in advice(team).findings] == [["cy", "ann", "bob"]]

    # A seat that would save under a twentieth of what the first does is not named.
    context(team, [(QUEUE, 1, 1, 70_000), *[(WATCHDOG, 60, 1, 0)] * 5], session="di", name="di")
    assert [finding.seats for finding in advice(team).findings] == [["cy", "ann", "bob"]]


def test_three_findings_together_claim_what_their_remedies_together_save(team):
    agent = ClaudeAgent(team, 0, servers={"tracker": 40_000})
    for task in range(10):
        work(agent, tasks=1, steps=40, seed=task)
        agent.lines.clear()
        boot = 22_000 if task else 20_000
        work(ClaudeAgent(team, NEXT_WEEK + 1000 * task, boot=boot), 1, 40, shell_limit=2000, seed=task)
    found = advice(team)
    as_it_was, mended = (row["cost_usd"] for row in team.json("usage", "--by", "week")["rows"])
    alone = sum(found.what_if.savings[finding.policy].usd for finding in found.findings)

    assert [finding.policy for finding in found.findings] == ["fresh", "unused_servers", "shell_output"]
    assert sum(finding.usd for finding in found.findings) == approx(as_it_was - mended, rel=0.02)
    assert alone > 1.1 * (as_it_was - mended)


def test_a_finding_continues_if_one_of_its_seats_had_it_the_week_before(team):
    for week in range(2):
        context(team, [(QUEUE, 1, 1, 70_000), *[(WATCHDOG, 60, 1, 0)] * 120], week * NEXT_WEEK, session=f"s{week}")

    def status(week, earlier):
        return advice(team, WEEK.shifted(7 * week, UTC), earlier).findings[0].status

    assert (status(1, {("compact", "tester")}), status(1, {("no_idle", "tester")})) == ("new", "continuing")
    # Format 0011 stored a finding's kind.
    assert status(0, {("idle_wake_ups", "tester")}) == "continuing"


def test_other_advice_of_the_same_kind_is_new(team):
    context(team, [(QUEUE, 1, 30, 5000)] * 4)
    context(team, [(QUEUE, 1, 150, 4000)], NEXT_WEEK, session="s2")
    team.run("sync")
    told = []
    for week in (WEEK, WEEK.shifted(7, UTC)):
        record(team.db, report := weekly_report(team.db, week, week.end, UTC, for_terminal=True))
        told += [(finding.kind, finding.policy, finding.status) for finding in report.findings]
    assert told == [("context", "fresh", "new"), ("context", "compact", "new")]


def test_a_finding_that_was_given_twice_shrinks_to_a_line_and_makes_room_for_the_next(team):
    for week in range(3):
        agent = ClaudeAgent(team, week * NEXT_WEEK, servers={"tracker": 26_000}, tools={"Workflow": 26_000})
        carry(agent, ("Read", 45_000), ("Bash", 40_000))
    team.run("sync")
    reports = []
    for weeks in range(3):
        week = WEEK.shifted(7 * weeks, UTC)
        record(team.db, report := weekly_report(team.db, week, week.end, UTC))
        reports.append(report)
        assert [finding.is_reminder for finding in report.findings] == ([False] * 3, [True] * 3 + [False])[weeks == 2]
    assert reminder_line(report).startswith("Advised twice before: large files read whole (up to $1")
    shared = replace(report.findings[0], seats=["builder", "lead", "tester"], usd=40)
    team_report = SimpleNamespace(findings=[shared], is_alone=False)
    assert reminder_line(team_report).endswith("whole (builder and 2 others, up to $40).")

    # Had only a person's own mails given them, they would be old advice to that person, and new to the team.
    team.db.execute("delete from issued_report")
    for own in reports[:2]:
        record(team.db, replace(own, advice=replace(own.advice, findings=[]), people={"anna": own}))
    teams = weekly_report(team.db, week, week.end, UTC)
    assert {(f.is_reminder, f.status) for f in teams.findings} == {(False, "new")} and not teams.changed.followed_up
    people = OwnReports(team.db, teams, [], for_terminal=True)
    own = people.report(people.owned(["*"]))
    assert (own.findings[0].is_reminder, own.findings[0].status) == (True, "continuing") and own.changed.followed_up


@needs_shared
def test_fast_mode_is_a_finding(team):
    shutil.copytree(SHARED / "field-cases-2" / "codex-fast-subagent", team.codex, dirs_exist_ok=True)
    team.run("sync")
    [(first,)] = team.sql("select min(at) from step")
    [finding] = advice(team, week_of(first, UTC)).findings
    assert (finding.kind, finding.usd) == ("fast_mode", approx(30, rel=0.01))


def test_the_action_is_for_the_right_client_and_the_command_shows_the_evidence(team):
    def grow(agent):
        agent.wake(said="Fix the cart.")
        for _ in range(100):
            agent.step(result=6000 if agent.size < 255_000 else 0)
        agent.close()

    grow(CodexAgent(team, 0))
    [finding] = advice(team, alone=True).findings
    assert finding.evidence.startswith("You had a session grow")
    assert finding.action == "Set `model_auto_compact_token_limit = 200000` at the top of ~/.codex/config.toml."

    grow(ClaudeAgent(team, 0))
    [finding] = advice(team).findings
    assert finding.action == "Use the report's “Settings to paste”."
    assert '"autoCompactWindow": 233000' in "".join(paste.text for paste in advice(team).pastes)
    command = shlex.split(finding.command)[1:]
    assert sum(row["usd"] for row in team.json(*command)["rows"]) == approx(finding.usd)
    assert "268k" in finding.evidence and "268k" in team.run(*command).out


def test_an_action_that_differs_in_one_word_is_said_once(team):
    for agent in (ClaudeAgent(team, 0), CodexAgent(team, 0)):
        work(agent, tasks=8, steps=10)
    assert advice(team).findings[0].action.startswith("Send `/clear` (in Codex, `/new`) and a short handover")


def test_yes_is_no_new_task(team):
    context(team, [("Fix the cart.", 1, 1, 150_000), *[("yes", 60, 20, 0)] * 10])
    assert savings(team)["fresh_usd"] == 0


def test_the_effort_answer_counts_carried_output_and_estimates_placeholders(team):
    unfinished = {"output": 1, "text": "x" * 30_000, "message": {"stop_reason": None}}
    steps = [step(n, read=20_000 + 10_000 * n, write=10_000, **unfinished) for n in range(1, 11)]
    team.write("s1.jsonl", prompt(0), *steps)
    cost, written, carried = savings(team)["cost_usd"], 10 * 0.25, 9 * 0.1 + 36 * 0.005

    assert savings(team)["less_output_usd"] == approx(0.3 * (written + carried), rel=0.01)
    whole = cost + written
    assert advice(team).effort == (
        f"Yes. Writing output, thinking included, took an estimated {written / whole:.0%} of the cost, and carrying it "
        f"as history took {carried / whole:.0%}. With 30% less of it, the week would have cost about "
        f"{0.3 * (written + carried) / whole:.0%} less."
    )
    team.db.execute("update step set output_chars = 0")
    assert advice(team).effort is None


def test_what_if_says_that_it_leaves_out_steps_with_no_price(team):
    team.write("s1.jsonl", step(1, input=100_000), step(2, input=100_000, model="a-new-model"))
    team.run("sync")
    assert "leave out 1 step with no price" in " ".join(team.run("what-if", "--week", "2026-12-14").out.split())


def test_a_policy_or_model_that_is_not_known_is_refused_by_name(team):
    assert "large_files" in team.run("what-if", "--show", "files", status=2).err
    assert "--model" in team.run("what-if", "--model", "sonet", status=2).err
    assert not team.sql("select from model where model = 'sonet'")


@needs_shared
@pytest.mark.parametrize(
    ("case", "kind", "usd"),
    [("peer-message", "idle_wake_ups", 12), ("peer-tasks", "context", 17), ("peer-tasks-control", "context", 17)],
)
def test_messages_from_another_session_get_their_finding(team, case, kind, usd):
    shutil.copytree(SHARED / "field-cases" / case, team.claude, dirs_exist_ok=True)
    finding = advice(team, WEEK.shifted(7, UTC)).findings[0]
    assert (finding.kind, finding.usd) == (kind, approx(usd, rel=0.1))
