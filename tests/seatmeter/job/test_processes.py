"""`run` and `schedule` as real processes, with real reports."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest

from seatmeter.db.database import Lock, locked
from seatmeter.job.schedule import RoundTimes
from tests.lines import step
from tests.team import COMMAND

MONDAY = ["--now", "2026-12-21T08:00"]


@contextmanager
def started(team, *arguments):
    with subprocess.Popen(
        [*COMMAND, *arguments], env=os.environ | team.env, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def read_until(process, text):
    for line in process.stdout:
        if text in line:
            return
        assert not re.search("ended with status [123]$", line)
    raise AssertionError(f"it ended without saying {text!r}")


def wait_at_the_lock(team, *processes):
    query = "select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'"
    while len(team.sql(query + " and pid <> pg_backend_pid()")) < len(processes):
        assert all(process.poll() is None for process in processes)
        team.sql("select pg_sleep(0.05)")


@pytest.mark.slow
def test_two_runs_at_once_send_one_mail(team, post):
    team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))
    with started(team, *MONDAY, "run") as first, started(team, *MONDAY, "run") as second:
        with locked(team.db, Lock.RUN):
            wait_at_the_lock(team, first, second)
        assert (first.wait(), second.wait()) == (0, 0)
    [message] = post.messages
    assert "application/pdf" in [part.get_content_type() for part in message.walk()]
    assert team.json("usage")["total"]["steps"] == 1


@pytest.mark.slow
def test_schedule_fires_again_reads_edited_settings_and_delivers(team, post):
    team.settings()
    with started(team, *MONDAY, "schedule", "--every", "0.01") as schedule:
        read_until(schedule, "run ended with status 0")
        post.settings()
        team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))
        read_until(schedule, "Mailed")
        schedule.send_signal(signal.SIGTERM)
        assert schedule.stdout.read().endswith(" stopped\n")
        assert schedule.wait() == 0
    assert len(post.messages) == 1


def test_sigterm_ends_the_run_under_way(team):
    with locked(team.db, Lock.RUN), started(team, "schedule") as schedule:
        wait_at_the_lock(team, schedule)
        schedule.send_signal(signal.SIGTERM)
        assert schedule.wait() == 0
    assert team.sql("select note from run") == [("stopped",)]


def test_a_run_with_nothing_due_imports_nothing_heavy(team, post, written):
    team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))
    team.run(*MONDAY, "run")
    environment = os.environ | team.env | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([*COMMAND, *MONDAY, "run"], env=environment, capture_output=True, text=True)
    assert done.returncode == 0
    assert not re.findall(r"\| +(weasyprint|jinja2|sqlalchemy|smtplib|apprise|apscheduler)$", done.stderr, re.M)


def test_schedule_goes_on_at_the_quarter_hour_whenever_it_was_started():
    trigger, at = RoundTimes(15), datetime(2026, 12, 21, 7, 52, 13, tzinfo=UTC)
    assert [f"{(at := trigger.get_next_fire_time(at, at)):%H:%M:%S}" for _ in range(2)] == ["08:00:00", "08:15:00"]


def test_schedule_refuses_a_wrong_interval_or_wrong_settings_at_once(team):
    assert "--every" in team.run("schedule", "--every", "0", status=2).err
    team.settings("colour = 1")
    assert "colour" in team.run("schedule", status=2).err


def test_the_crontab_line_calls_run_in_a_bare_environment(tmp_path):
    [line] = re.findall(r"^(?:[*/\d]+ ){5}(.*)", (Path(__file__).parents[3] / "crontab").read_text(), re.M)
    script = tmp_path / "a user" / "seatmeter" / "scripts" / "run"
    script.parent.mkdir(parents=True)
    script.write_text('#!/bin/sh\necho "$@"\n')
    script.chmod(0o755)
    subprocess.run(["/bin/sh", "-c", line], env={"HOME": tmp_path / "a user"}, check=True)
    assert (tmp_path / "a user" / ".seatmeter.log").read_text() == "run\n"
