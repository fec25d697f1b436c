"""A private repository's worktrees are private wherever they lie, and a work repository's keep their names."""

import os
import shutil
import subprocess

import pytest

from seatmeter.etl.load.privacy import Privacy
from tests.etl.load.test_privacy import MARK, PRIVATE, tables_with, write_sessions
from tests.etl.sources.test_ssh import build, machine  # noqa: F401
from tests.lines import prompt, step

TOOLS = [".codex/worktrees/3f2a/{}", "conductor/workspaces/{}/tokyo", ".claude-worktrees/{}/keen-bell"]


def project_of(folder):
    return "".join(char if char.isalnum() else "-" for char in folder)


@pytest.mark.parametrize(
    ("folder", "private"),
    [
        *((f"/home/ann/{layout.format('diary')}/src", True) for layout in TOOLS),
        *((f"/home/ann/{layout.format('unheard-of')}", True) for layout in TOOLS),
        *((f"/home/ann/{layout.format('shop')}/src", False) for layout in TOOLS),
        ("C:\\Users\\ann.lee\\.cursor\\worktrees\\diary\\k9", True),
        ("/Users/ann/.superset/worktrees/diary/fix", True),
        ("/Users/ann/conductor/repos/diary", True),
        ("/home/ann/.claude-squad/worktrees/fix_18a", True),
        ("/home/ann/.local/share/opencode/worktree/9c1/calm-fox", True),
        ("/var/tmp/vibe-kanban/worktrees/a1-fix/diary", True),
        ("/data/codex-home/worktrees/3f2a/diary", True),
        ("/root/worktrees/fix", True),
        ("/home/ann/src/diary.worktrees/x", True),
        ("/home/ann/src/diary-worktrees/x/src", True),
        ("/home/ann/src/.worktrees/diary/x", True),
        ("/home/ann/mono/.claude/worktrees/x/mine", True),
        ("/home/ann/mono/.claude/worktrees/x", False),
        ("/home/ann/src/blog.worktrees/x", False),
        ("/home/ann/.dotfiles/.worktrees/x", False),
    ],
)
def test_a_worktree_is_private_unless_its_repository_is_known_not_to_be(folder, private):
    privacy = Privacy(["~/src/diary", "~/mono/mine", "!shop"])
    assert privacy.is_private(folder) == private
    assert not (private and project_of(folder) in privacy.hide(f"/c/projects/{project_of(folder)}/s.jsonl"))


def test_a_repository_that_private_names_stays_private_when_all_others_are_called_work():
    privacy = Privacy(["~/src/diary/", "!*"])
    assert [privacy.is_private(f"/root/.codex/worktrees/1/{name}") for name in ("Diary", "shop")] == [True, False]


@pytest.mark.parametrize("setting_comes", ["first", "later", "after the files are gone"])
@pytest.mark.parametrize("read", ["locally", "over ssh", "by a laptop"])
def test_deleted_worktrees_of_a_repository_that_had_no_session_leave_no_name(team, request, read, setting_comes):
    writer = syncer = team
    table = "[machines.studio]\n"
    if read == "over ssh":
        writer = request.getfixturevalue("build")
        writer.codex, table = writer.claude.with_name(".codex"), writer.settings
    elif read == "by a laptop":
        writer = syncer = request.getfixturevalue("laptop")
        writer.codex, table = team.folder / "laptop-codex", "[machines.laptop]\n"
    folders = [layout.format(MARK) for layout in TOOLS] + [f"{MARK}-worktrees/x", f"{MARK}-{MARK}"]
    for number, folder in enumerate(folders, 1):
        write_sessions(writer, f"/home/ann/{folder}", MARK, number)
    write_sessions(writer, "/home/ann/conductor/workspaces/shop/oslo", "openly", 9)
    # This worktree's only file names no folder.
    lone = writer.claude / "projects" / f"-home-ann--claude-worktrees-{MARK}-lone" / "t.jsonl"
    lone.parent.mkdir()
    lone.write_text(f'{{"type": "custom-title", "customTitle": "{MARK}", "sessionId": "t"}}\n')
    for file in [*writer.claude.rglob("*.json*"), *writer.codex.rglob("*.jsonl")]:
        os.utime(file, (1e9, 1e9))
    if setting_comes != "first":
        syncer.run("sync")
        team.run("usage")
    if setting_comes == "after the files are gone":
        for project in (writer.claude / "projects").glob(f"*{MARK}*"):
            shutil.rmtree(project)
    syncer.settings(f'{table}private = ["~/personal/*", "~/{MARK}"]\nwork_repositories = ["shop"]')
    syncer.run("sync")
    assert team.json("usage")["total"]["steps"] == 24
    assert tables_with(team, MARK) == []
    assert team.sql("select count(*) from step where branch = 'openly'") == [(4,)]
    # A laptop reads the files again whose read positions the hub has just forgotten.
    syncer.run("sync")
    team.run("usage")
    assert "nothing new" in syncer.run("sync").out and tables_with(team, MARK) == []


def add_worktree(repository, worktree):
    git = ["git", "-C", repository, "-c", "user.name=Ann", "-c", "user.email=ann@example.com"]
    repository.mkdir(parents=True, exist_ok=True)
    for command in (["init"], ["commit", "--allow-empty", "-m", "Start"], ["worktree", "add", "--detach", worktree]):
        subprocess.run([*git, *command], check=True, capture_output=True, env={"PATH": os.environ["PATH"]})
    return str(worktree)


@pytest.mark.skipif(not shutil.which("git"), reason="git is absent")
@pytest.mark.parametrize("work_repositories", ["[]", '["site"]'])
def test_git_tells_two_repositories_of_one_name_apart_and_its_word_outlasts_the_worktrees(team, work_repositories):
    user = team.folder / "user"
    worktrees = {
        add_worktree(user / "work/site", user / ".codex/worktrees/1111/site"): "openly",
        add_worktree(user / "personal/site", user / ".codex/worktrees/2222/site"): MARK,
        add_worktree(user / "personal/site", user / "made-by-hand" / MARK): MARK,
    }
    transcripts = [write_sessions(team, *worktree, number) for number, worktree in enumerate(worktrees.items(), 1)]
    team.settings(f"{PRIVATE}\nwork_repositories = {work_repositories}")
    for _ in range(2):
        team.run("sync")
        assert tables_with(team, MARK) == []
        assert team.sql("select count(*) from step where branch = 'openly'") == [(4,)]
        for folder in [*worktrees, user / "personal/site"]:
            shutil.rmtree(folder, ignore_errors=True)
        for transcript in transcripts:
            transcript.write_bytes(transcript.read_bytes())


def test_sync_says_when_it_forgets_a_worktree_in_doubt_and_naming_its_repository_brings_the_names_back(team):
    write_sessions(team, "/home/ann/.codex/worktrees/3f2a/shop", "openly", 1)
    team.run("sync")
    team.settings(PRIVATE)
    assert "machines.studio.work_repositories" in team.run("sync").out
    assert tables_with(team, "openly") == [] and "work_repositories" not in team.run("sync").out
    team.settings(f'{PRIVATE}\nwork_repositories = "shop"')
    team.run("sync")
    rows = team.json("usage", "--by", "branch")["rows"]
    assert [(row["branch"], row["steps"]) for row in rows] == [("openly", 4)]
    assert "nothing new" in team.run("sync").out


@pytest.mark.parametrize(("branch", "projects"), [("fix/cart", ["private"]), ("main", [f"/src/{MARK}-fix-cart"])])
def test_a_folder_beside_a_private_one_is_unnamed_until_its_branch_shows_whether_it_is_a_worktree(
    team, branch, projects
):
    team.settings(f'[machines.studio]\nprivate = ["/src/{MARK}"]')
    where = {"cwd": f"/src/{MARK}-fix-cart", "gitBranch": branch}
    team.write("s1.jsonl", prompt(0, **where))
    team.run("sync")
    assert tables_with(team, MARK) == []
    team.write("s1.jsonl", step(1, **where))
    team.run("sync")
    assert [row.project for row in team.sql("select project from context")] == projects


def test_a_session_that_had_moved_into_a_worktree_before_the_setting_is_forgotten(team):
    for at, folder in enumerate(["/work/shop", f"/home/ann/.claude-worktrees/{MARK}/x"]):
        team.write("s1.jsonl", step(at, cwd=folder, gitBranch=MARK if at else "main"))
        team.run("sync")
    team.settings(PRIVATE)
    team.run("sync")
    assert tables_with(team, MARK) == []
