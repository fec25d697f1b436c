"""Each step belongs to the repository and branch in which it ran."""

from datetime import timedelta

import pytest

from seatmeter.etl.classify import git
from tests.lines import MONDAY, call, step, tool_result
from tests.rollouts import Rollout
from tests.team import SHARED, needs_shared

SHOP = {"branch": "main", "repository_url": "https://github.com/acme/shop.git"}
CASES = {
    "bare-worktrees": {("shop", None): 2, ("blog", None): 2},
    "codex-workdir": {("shop", "acme/shop#1"): 8, ("shop", None): 3},
    "pr-through-mcp": {("shop", "acme/shop#1"): 3, ("shop", "acme/shop#2"): 2},
    "pr-worktree-subagents": {("shop", "acme/shop#1"): 13},
    "pr-resumed-elsewhere": {("shop", "acme/shop#1"): 2, ("blog", "acme/blog#9"): 5},
    "pr-frozen-branch": {("shop", "acme/shop#1"): 5},
    "same-name-two-owners": {("acme/api", "acme/api#7"): 2, ("globex/api", "globex/api#3"): 5},
}


def load(team, *cases):
    team.settings(machines={case: SHARED / "field-cases-2" / case for case in cases})
    team.run("sync")


@needs_shared
@pytest.mark.parametrize("case", CASES)
def test_a_field_case_has_its_cost_in_the_right_repository_and_pull_request(team, case):
    load(team, case)
    for table in ("charge", "daily_charge"):
        rows = team.sql(f"select repository, pull_request, round(sum(cost_usd)) from {table} group by 1, 2")
        assert {(repository, name): usd for repository, name, usd in rows} == CASES[case]


@needs_shared
def test_powershell_and_mcp_cli_count_as_the_tools_that_they_stand_for(team):
    load(team, "codex-powershell", "codex-powershell-control", "codex-mcp-cli")

    def seen(machine):
        steps = team.json("usage", "--by", "kind,skill", "--machine", machine)["rows"]
        return steps, team.run("contents", "--machine", machine).out.partition("\n\n")[0]

    assert seen("codex-powershell") == seen("codex-powershell-control")
    dearest = team.json("contents", "--machine", "codex-mcp-cli")["rows"]
    assert ("tracker", "MCP server") in [(row["name"], row["detail"]) for row in dearest[:2]]


def test_a_thread_is_followed_through_folders_and_worktrees():
    commands = [
        ("git worktree add -b fix/a ../wt origin/main 2>&1", "", "", ("", "main")),
        ("pytest", "/work/wt/api", "", ("", "fix/a")),
        ("git switch -c fix/b", "/work/wt", "Switched to a new branch 'fix/b'", ("", "fix/b")),
        ("ls", "/work/shop/api", "", ("", "main")),
        ("cd ../wt && ls", "", "", ("", "fix/b")),
        ("ls", "/tmp/scratch", "", ("", "main")),
        ("cd /etc/nginx && ls", "", "", ("", "main")),
        ("ls", "/work", "", ("", "main")),
        ("ls", ".worktrees/old", "", ("/work/shop/.worktrees/old", "")),
        ("git -C /work/blog status", "", "On branch theme\n", ("/work/blog", "theme")),
        ("ls", "", "", ("", "main")),
    ]
    thread = Rollout(git=SHOP).turn()
    for cmd, workdir, result, _ in commands:
        thread.call("exec_command", result, cmd=cmd, workdir=workdir).usage()
    thread.call("exec", script='await tools.exec_command({cmd: "ls", workdir: "/work/blog/posts"})').usage()
    places = [(step.folder, step.branch) for step in thread.evidence().sightings]
    assert places == [*(place for *_, place in commands), ("/work/blog", "theme")]


def test_a_server_names_the_pull_request_that_it_opened_and_not_one_in_its_text():
    result = '{"url":"https://api.github.com/repos/acme/shop/pulls/2","body":"See https://github.com/acme/shop/pull/1"}'
    assert git.opened_in(result) == "acme/shop#2"


def test_a_review_belongs_to_the_pull_request_it_checks_out_and_a_chat_to_no_repository(team):
    review = Rollout(git=SHOP).turn().call("exec_command", "Switched to branch 'fix-a'", cmd="gh pr checkout 7")
    review.usage().answer().write(team.codex)
    Rollout(100, cwd="/Users/a/Documents/Codex/2026-12-14/plan-my-wedding").turn().answer().write(team.codex)
    fetched = "From github.com:acme/shop\n * [new ref] refs/pull/8/head -> fix-b\nSwitched to branch 'fix-b'"
    checkout = step(200, gitBranch="main", tools=[call("Bash", command="gh pr checkout 8")])
    team.write("s1.jsonl", checkout, tool_result(201, output=fetched, gitBranch="main"), step(202, gitBranch="fix-b"))
    # A fork is the repository that its pull requests go to.
    fork = Rollout(300, cwd="/home/bo/shop", git={"branch": "fix-c", "repository_url": "git@github.com:bo/shop.git"})
    fork.turn().call("exec_command", "https://github.com/acme/shop/pull/9", cmd="gh pr create").usage().write(
        team.codex
    )
    team.run("sync")
    assert team.sql("select repository, pull_request from charge order by at") == [
        *[("shop", "acme/shop#7")] * 2,
        ("unknown", None),
        ("shop", None),
        ("shop", "acme/shop#8"),
        ("shop", "acme/shop#9"),
    ]
    assert team.sql("select pull_request from pull_request_cost") == [("acme/shop#9",)]
    for table in ("context_fact", "transcript_file"):
        assert team.sql(f"select * from {table} as stored where stored::text ~ 'wedding'") == []


def test_a_session_that_went_into_a_folder_loses_its_names_when_that_becomes_private(team):
    path = team.write("s1.jsonl", step(0, gitBranch="main"), step(1, cwd="/home/a/diary", gitBranch="secret"))
    Rollout(git=SHOP).turn().call("exec_command", cmd="ls", workdir="/home/a/diary").usage().write(team.codex)
    team.run("sync")
    assert team.sql("select count(*) from charge where repository = 'diary'") == [(2,)]
    assert team.json("contents", "--repository", "diary")["rows"]
    path.unlink()
    team.settings('[machines.studio]\nprivate = ["/home/a/diary"]')
    team.run("sync")
    assert team.sql("select distinct repository from charge") == [("private",)]
    for table in ("sighting", "step", "context_fact", "transcript_file", "daily_tokens", "project_repository"):
        assert team.sql(f"select * from {table} as stored where stored::text ~ 'diary|secret'") == []


def test_a_session_that_works_in_two_repositories_is_found_in_each_and_is_still_one_context(team):
    shop, blog = {"gitBranch": "cart"}, {"cwd": "/work/blog", "gitBranch": "theme"}
    team.write("s1.jsonl", step(0, output=400_000, **shop), step(60, output=800_000, **blog))
    [context] = team.json("now", now=MONDAY + timedelta(minutes=5))["contexts"]
    assert (context["repository"], context["branch"], context["cost_usd"]) == ("blog", "theme", 30)
    for repository, usd in (("shop", 10), ("blog", 20)):
        rows = team.json("sessions", "--repository", repository, "--limit", 5)["rows"]
        assert [row["cost_usd"] for row in rows] == [usd]
