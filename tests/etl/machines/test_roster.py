"""Which machines and folders are read, and under which names."""

import re
import shutil

import pytest

from seatmeter.etl.load import changed_files as changes
from seatmeter.etl.sources import local
from tests.lines import prompt, step


def steps(team, by="machine"):
    return {row[by]: row["steps"] for row in team.json("usage", "--by", by)["rows"]}


def expected(team):
    return [row.machine for row in team.sql("select machine from machine where not retired order by 1")]


def test_the_hubs_own_folders_are_read_until_they_are_retired_in_so_many_words(team):
    team.write("s1.jsonl", step())
    team.run("sync")
    team.write("s2.jsonl", step(0, "s2"), folder=team.folder / "build")
    team.write("s1.jsonl", step(1))
    team.settings(machines={"build": team.folder / "build"})
    team.run("sync")
    assert steps(team) == {"studio": 2, "build": 1}

    for settings in ("[machines.studio]\nretired = true", ""):
        team.settings(settings, machines={"build": team.folder / "build"})
        team.write("s1.jsonl", step(2))
        team.run("sync")
        assert (steps(team), expected(team)) == ({"studio": 2, "build": 1}, ["build"])


def test_a_machine_that_leaves_the_settings_is_still_read_unless_it_never_was(team):
    build = team.folder / "build"
    team.write("s1.jsonl", step(), folder=build)
    team.settings("[machines.typo]\npush = true", machines={"build": build, "gone": "nowhere"})
    team.run("sync", status=3)
    team.write("s1.jsonl", step(1), folder=build)
    team.settings("")
    assert "build is not in the settings, but is read until" in team.run("sync").out
    assert (steps(team), expected(team)) == ({"build": 2}, ["build", "studio"])


def test_the_own_folders_that_an_earlier_release_dropped_are_read_again(team):
    team.sql("insert into machine (machine, synced_at, retired) values ('studio', now(), true) returning 1")
    team.write("s1.jsonl", step())
    team.settings("[machines.anna]\npush = true\n[machines.old]\nretired = true")
    team.run("sync")
    assert steps(team) == {"studio": 1}


def test_a_renamed_machine_keeps_its_history_even_where_the_files_are_gone(team):
    old = team.write("s1.jsonl", prompt(), step(1))
    team.write("s2.jsonl", step(2, "s2"))
    team.run("sync")
    old.unlink()
    team.settings(machines={"desk": team.claude / "projects"})
    out = team.run("sync").out
    assert "studio is now called desk" in out and "desk: nothing new" in out
    assert (steps(team), steps(team, "seat"), expected(team)) == ({"desk": 2}, {"desk": 2}, ["desk"])


def test_a_new_machine_with_only_one_of_the_hubs_folders_is_no_renaming(team):
    team.write("s1.jsonl", step())
    desktop = in_desktop(team.folder / "user" / ".config" / "Claude", team)
    team.run("sync")
    team.settings(machines={"cowork": desktop})
    team.write("s1.jsonl", step(1))
    team.run("sync")
    assert (steps(team), expected(team)) == ({"studio": 3}, ["cowork", "studio"])


def test_renamed_from_joins_two_names_of_one_machine(team):
    moved = team.folder / "moved"
    team.write("s1.jsonl", step())
    team.write("s2.jsonl", step(0, "s2"), folder=moved)
    team.settings(machines={"old": team.claude, "new": moved})
    team.run("sync")
    renamed = f'[machines.new]\npath = "{moved}"\nrenamed_from = "old"'
    team.settings(renamed, machines={"old": team.claude})
    assert "machines.new.renamed_from: old is still listed" in team.run("sync", status=2).err
    team.settings(renamed)
    for _ in range(2):
        team.run("sync")
        assert (steps(team), expected(team)) == ({"new": 2}, ["new"])


def test_a_copy_on_a_machine_whose_name_sorts_earlier_takes_nothing(team):
    team.write("s1.jsonl", step())
    team.run("sync")
    team.write("unsynced.jsonl", step(0, "s2"))
    shutil.copytree(team.claude, team.folder / "copy")
    team.settings(machines={"a-copy": team.folder / "copy", "studio": team.claude})
    team.run("sync")
    assert steps(team) == steps(team, "seat") == {"studio": 2}


def in_desktop(folder, team):
    session = folder / "local-agent-mode-sessions" / "o" / "a" / "local_1"
    team.write("s2.jsonl", step(0, "s2"), folder=session / ".claude")
    (session / "audit.jsonl").write_text('{"type": "assistant", "message": {"usage": 1}}\n')
    return folder / "local-agent-mode-sessions"


def test_claude_desktops_folder_is_read_by_default(team):
    team.write("s1.jsonl", step())
    in_desktop(team.folder / "user" / ".config" / "Claude", team)
    team.run("sync")
    assert steps(team) == {"studio": 2}


def test_claude_desktops_folder_can_be_a_machine_and_its_audit_log_is_no_damage(team):
    team.settings(machines={"cowork": in_desktop(team.folder / "Application Support", team)})
    assert team.run("sync").out.count("\n") == 1
    assert steps(team) == {"cowork": 1}


@pytest.mark.parametrize("variable", ["CLAUDE_CONFIG_DIR", "CODEX_HOME"])
def test_a_comma_list_of_config_folders_is_read(team, variable):
    team.write("s1.jsonl", step())
    team.write("s2.jsonl", step(0, "s2"), folder=team.folder / "b")
    team.env[variable] += f",{team.folder / 'b'}"
    team.run("sync")
    assert steps(team) == {"studio": 2}


def test_a_second_profile_is_named_with_the_line_that_adds_it_and_is_not_read(team):
    team.write("s1.jsonl", step())
    team.write("s2.jsonl", step(0, "s2"), folder=team.folder / "user" / ".claude-work")
    out = team.run("sync").out
    assert "~/.claude-work holds transcripts that are not read" in out
    assert "~/.claude-work" in team.run("status", status=3).out
    assert steps(team) == {"studio": 1}
    team.settings("\n".join(re.search(r"(\[machines.studio])[\s:]+(path = .*)", out).groups()))
    assert "not read" not in team.run("sync").out
    assert steps(team) == {"studio": 2}


@pytest.mark.parametrize("subfolder", ["sessions", "other"])
def test_a_codex_folders_credentials_and_prompt_history_are_never_listed(team, subfolder):
    (team.codex / subfolder).mkdir(parents=True)
    for name in ("auth.json", "history.jsonl", f"{subfolder}/auth.json"):
        (team.codex / name).write_text('{"token": "secret"}\n')
    team.run("sync")
    assert team.sql("select path from transcript_file") == []


def test_a_listing_that_comes_in_many_batches_loads_each_file_once(team, monkeypatch):
    monkeypatch.setattr(local, "_FILES_TO_A_BATCH", 2)
    monkeypatch.setattr(changes, "_FILES_TO_A_LOT", 3)
    for number in range(9):
        team.write(f"{number % 3}/s{number}.jsonl", step(number, f"s{number}"))
    (team.claude / "projects" / "again").symlink_to(team.claude)
    assert "in 9 files" in team.run("sync").out
    assert "nothing new" in team.run("sync").out


def test_no_control_character_of_a_files_name_reaches_the_terminal(team):
    team.write("a\x1b[2J\x9b\r\u202e.jsonl", step(), b"{damaged\n")
    (team.claude / "projects" / "b\x1b]0;x\x07.jsonl").symlink_to("nowhere")
    commands = [["sync"], ["status"], ["compare", "--at", "2026-12-15"], ["explain", "--week", "2026-12-14"]]
    results = [team.run(*command, now="2026-12-21T09:00", status=None) for command in commands]
    assert all("[2J" in result.out for result in results[:2])
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", "".join(result.out + result.err for result in results))
