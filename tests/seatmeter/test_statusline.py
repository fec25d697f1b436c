import io
import json
import os
import subprocess
import sys

import pytest

from seatmeter.etl.runtimes.claude_code.statusline import FILE, status_line
from tests.meter import audit, hour
from tests.team import COMMAND


def status(percent, session="s1"):
    week = {"used_percentage": percent, "resets_at": hour(168).timestamp()}
    limits = {"seven_day": week, "five_hour": {"used_percentage": 7, "resets_at": hour(5.5).timestamp()}}
    return json.dumps({"session_id": session, "cwd": "/secret", "rate_limits": limits}).encode()


@pytest.fixture
def show(monkeypatch):
    def show(given, hours=1):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        status_line([], hour(hours).timestamp())

    return show


def run(given, *command):
    return subprocess.run([*COMMAND, "statusline", *command], input=given, capture_output=True, check=True)


def test_sync_collects_each_change_once_with_its_reset(team, show, capsys):
    for hours, percent in enumerate((3, 3, 4, 4)):
        show(status(percent), hours + 1)
    assert capsys.readouterr().out.splitlines()[0] == "week 3% | 5h 7%"
    kept = (team.claude / "projects" / FILE).read_text()
    assert kept.count("\n") == 2 and "secret" not in kept
    found = audit(team, 5)
    assert [(meter["name"], meter["used_percent"]) for meter in found["meters"]] == [("seven_day", 4), ("five_hour", 7)]
    assert (found["used_percent"], found["window"]["end"]) == (4, hour(168).isoformat())


def test_a_full_file_is_set_aside_and_no_reading_is_lost(team, show):
    old = team.claude / "projects" / "seatmeter-readings-1-1.jsonl"
    old.touch()
    os.utime(old, (0, 0))
    for number in range(700):
        show(status(number / 10, f"{number:080}"))
    team.run("sync")
    assert len(team.json("meter", "list")["rows"]) == 700
    assert (team.claude / "projects" / FILE).stat().st_size < 100_000 and not old.exists()


@pytest.mark.parametrize(
    "given",
    [
        b"",
        b"\xff{",
        b"[]",
        b"[" * 99_999,
        b'{"rate_limits": {"seven_day": 4}}',
        *(status(odd).replace(b"five_hour", b"other") for odd in ("x", float("nan"))),
    ],
    ids=range(7),
)
def test_odd_input_still_gives_a_line_and_keeps_nothing(given, show, capsys, tmp_path):
    show(given)
    assert capsys.readouterr().out.strip() and not (tmp_path / "claude").exists()


def test_a_folder_that_cannot_be_written_does_not_break_the_line(show, capsys, tmp_path):
    (tmp_path / "claude").touch()
    show(status(3))
    assert capsys.readouterr().out == "week 3% | 5h 7%\n"


def test_the_users_own_command_gets_the_input_and_prints_the_line(tmp_path):
    assert run(status(3), "--", "cat", "-").stdout == status(3)
    assert run(status(3) + b" " * 200_000, "echo mine | tr m w").stdout == b"wine\n"
    assert run(status(3), "no-such-program").stdout == b"week 3% | 5h 7%\n"
    assert (tmp_path / "claude" / "projects" / FILE).exists()


def test_it_imports_nothing_heavy_and_touches_no_database(tmp_path):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "statusline"]
    imports = subprocess.run(command, input=status(3), capture_output=True, check=True).stderr
    assert b"typer" not in imports and b"sql" not in imports and not (tmp_path / "home").exists()


def test_with_a_list_of_folders_the_reading_goes_to_the_first(show, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", f"{tmp_path}/work,{tmp_path}/other")
    show(status(3))
    assert list(tmp_path.rglob(FILE)) == [tmp_path / "work" / "projects" / FILE]
