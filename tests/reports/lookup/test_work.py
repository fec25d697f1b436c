"""Repositories, branches, pull requests and commits. Each step here costs $1."""

import uuid
from datetime import UTC, timedelta

import pytest

from seatmeter.etl.transform.repositories import Folder, repositories_of
from seatmeter.reports.costs.work import cost_by, earlier_costs, work_in
from seatmeter.reports.periods import week_of
from seatmeter.settings.rules import RepositoryRule
from tests.lines import MONDAY, seat, step, tool_result
from tests.team import SHARED, needs_shared

DAY = 86400
WEEK = week_of(MONDAY, UTC)


def work(at, branch, session="s1", **fields):
    return step(at, session, output=40_000, gitBranch=branch, **fields)


def link(at, number, session="s1", repository="acme/shop"):
    stamp = (MONDAY + timedelta(seconds=at)).isoformat()
    return {"type": "pr-link", "sessionId": session, "timestamp": stamp, "prNumber": number, "prRepository": repository}


def shell(at, branch, command, session="s1", **fields):
    call = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": "Bash", "input": {"command": command}}
    return [
        work(at, branch, session, tools=[call], **fields),
        tool_result(at + 1, session, call=call["id"], gitBranch=branch, **fields),
    ]


def costs(team, by, *options):
    return {row[by]: pytest.approx(row["cost_usd"]) for row in team.json("usage", "--by", by, *options)["rows"]}


@pytest.mark.parametrize(
    ("folders", "names"),
    [
        ({"/home/a/shop": "main", "/Users/b/src/shop/.worktrees/b/x": "b/x"}, "shop shop"),
        ({"/srv/app/.claude/worktrees/w1/api": "w1", "/srv/app.worktrees/w2": "w2"}, "app app"),
        ({"/home/a/.codex/worktrees/3f2a/shop": "unknown", "/home/a/.cursor/worktrees/shop/k9": "k9"}, "shop shop"),
        ({"C:\\src\\shop": "main", "c:\\src\\shop\\api": "main"}, "shop shop"),
        ({"/src/shop": "main", "/src/blog": "main", "/src/shop-fix-cart": "fix/cart"}, "shop blog shop"),
        ({"/src/shop": "main", "/src/rounding": "rounding"}, "shop shop"),
        ({"/src/shop": "main", "/src/blog": "main", "/src/rounding": "rounding"}, "shop blog rounding"),
        ({"/src/shop": "main", "/src/shop-api": "main"}, "shop shop-api"),
        ({"/home/a": "main", "/home/a/src": "unknown", "/home/a/src/shop": "main"}, "a src shop"),
    ],
)
def test_worktrees_and_subfolders_fold_into_their_repository_and_other_folders_do_not(folders, names):
    named = repositories_of({Folder("m", path, ""): [branch] for path, branch in folders.items()}, {"main"}, [])
    assert list(named.values()) == names.split()


def test_a_rule_comes_before_a_remote_and_a_remote_names_the_other_clients_work_there_too():
    folders = [Folder("m", "/w/app", "acme/shop"), Folder("m", "/w/app", ""), Folder("m", "/w/old/api", "acme/api")]
    named = repositories_of({folder: ["main"] for folder in folders}, {"main"}, [RepositoryRule("legacy", "/w/o*")])
    assert list(named.values()) == ["shop", "shop", "legacy"]


def test_a_pull_request_costs_its_branch_on_every_seat_and_machine_and_never_main(team):
    laptop = team.folder / "laptop"
    team.settings(machines={"studio": team.claude, "laptop": laptop})
    team.write("s1.jsonl", work(-7 * DAY, "fix"), work(0, "main"), work(10, "fix"), link(11, 72), work(20, "next-job"))
    # The link is repeated on a later branch, and another repository's is linked there too.
    team.write("s1.jsonl", link(21, 72), link(22, 5, repository="other/lib"), work(30, "main"), link(31, 9))
    team.write("s2.jsonl", seat("reviewer", "s2"), work(DAY, "fix", "s2", cwd="/home/b/shop"), folder=laptop)
    team.write("s3.jsonl", work(DAY, "fix", "s3", cwd="/work/blog"), work(8 * DAY, "fix", "s4"))
    team.run("sync")
    assert costs(team, "pull_request") == {"acme/shop#72": 4, None: 4}
    assert team.sql("select pull_request, branch, steps from pull_request_cost") == [("acme/shop#72", "fix", 4)]
    [by_sunday] = work_in(team.db, WEEK).pull_requests
    assert (by_sunday.cost_usd, by_sunday.seat) == (pytest.approx(3), "studio")
    assert team.sql("select steps from pull_requests('2026-12-14', '2026-12-14 12:00')") == [(2,)]
    assert costs(team, "seat", "--repository", "shop", "--branch", "fix") == {"studio": 3, "reviewer": 1}
    assert [(row.repository, row.name, row.steps) for row in cost_by(team.db, WEEK, "branch")][:2] == [
        ("shop", "fix", 2),
        ("shop", "main", 2),
    ]
    lasting = ["main", "master", "trunk", "develop", "development", "dev", "next", "staging", "production", "stable"]
    found = team.sql("select name from unnest(%s::text[]) as name where is_main_branch(name)", [*lasting, "dev/fix"])
    assert [row.name for row in found] == lasting


def test_a_branch_that_is_used_again_is_shared_out_between_its_pull_requests(team):
    team.write("s1.jsonl", work(0, "fix"), link(1, 1), work(60, "fix"), work(120, "fix"))
    team.run("sync")
    assert costs(team, "pull_request") == {"acme/shop#1": 3}
    team.write("s1.jsonl", link(121, 2), work(DAY, "fix"), work(9 * DAY, "fix"), work(10 * DAY, "fix"))
    team.write("s1.jsonl", link(10 * DAY + 1, 3), work(200 * DAY, "fix"))
    team.run("sync")
    expected = {"acme/shop#1": 1, "acme/shop#2": 3, "acme/shop#3": 2, None: 1}
    assert costs(team, "pull_request") == expected
    assert costs(team, "pull_request", "--from", "2026-01-01T00:01") == expected


def test_what_is_opened_from_a_folder_of_another_name_is_that_folders(team):
    team.write("s1.jsonl", *shell(0, "fix", "gh pr create", cwd="/work/checkout"), link(2, 72))
    team.run("sync")
    assert costs(team, "pull_request") == {"acme/shop#72": 1}


def test_commits_count_once_and_the_median_is_set_against_earlier_weeks(team):
    commit = shell(0, "a", "git commit -m x")
    team.write("s1.jsonl", *commit, link(5, 1), *(work(10 + n, "b") for n in range(4)), link(20, 2))
    team.write("s2.jsonl", *(line | {"sessionId": "s2", "forkedFrom": {"sessionId": "s1"}} for line in commit))
    team.write("s3.jsonl", work(-7 * DAY, "c", "s3"), link(1 - 7 * DAY, 3, "s3"), work(0, "c", "s3"))
    team.run("sync")
    bought = work_in(team.db, WEEK)
    assert (bought.commits, bought.pull_request_costs) == (1, pytest.approx([4, 1]))
    assert earlier_costs(team.db, bought, WEEK, UTC).pull_requests == pytest.approx([1])
    assert work_in(team.db, WEEK, "nobody").commits == 0


def test_a_new_rule_applies_to_all_history(team):
    team.write("s1.jsonl", work(0, "main"), work(0, "", "s2", cwd="/work/store/api"))
    team.run("sync")
    assert costs(team, "repository") == {"shop": 1, "api": 1}
    assert costs(team, "branch") == {"main": 1, "unknown": 1}
    team.settings('[[repositories]]\nname = "shop"\ncwd = "/work/store"')
    assert costs(team, "repository") == {"shop": 2}


@needs_shared
def test_the_worktrees_of_the_field_case_are_one_repository(team):
    team.settings(machines={"studio": SHARED / "field-cases" / "worktree-projects"})
    team.run("sync")
    assert costs(team, "repository") == {"app": 0.0135}
