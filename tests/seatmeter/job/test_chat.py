import subprocess

import pytest

from seatmeter.db.backups.backup import script_command
from tests.lines import step

MONDAY, TUESDAY = "2026-12-21T08:00", "2026-12-22T08:00"
URL = "slack://T0000/B0000/s3crets3cret"
CHAT = f'[chat]\nurls = ["{URL}"]\n'


@pytest.fixture(autouse=True)
def worked(team, written):
    team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))


def titles(chat):
    return [payload["text"].splitlines()[0] for _, payload in chat.posts]


def test_urls_come_from_the_settings_a_file_and_a_variable_and_need_no_mail(team, chat):
    (team.home / "urls").write_text(f"# the leads\n{URL}2\n\n{URL}\n")
    team.settings(f'{CHAT}urls_file = "urls"\nsend_at = "Tue 09:00"')
    team.env["SEATMETER_CHAT_URLS"] = f"{URL}3"
    team.run("run", now=MONDAY)
    assert "due Tue Dec 29 09:00" in team.run("run", now=TUESDAY).out
    assert [url.rpartition("s3cret")[2] for url, _ in chat.posts] == ["", "2", "3"]
    assert titles(chat) == ["2026-12-14"] * 3


def test_chat_that_is_down_holds_up_no_mail_and_is_tried_again_and_its_url_shows_nowhere(team, post, chat):
    post.settings(CHAT)
    chat.status = 500
    shown = [team.run("run", now=MONDAY, status=3), team.run("status", now=MONDAY, status=3)]
    assert "is waiting: it answered with status 500" in " ".join(shown[1].out.split())
    chat.status = 200
    shown += [team.run("run", now=TUESDAY), team.run("status", "--format", "json", now=TUESDAY)]
    assert titles(chat) == post.subjects == ["2026-12-14"]

    team.run("backup", team.folder / "team.dump")
    shown += [
        subprocess.check_output(script_command(team.folder / "team.dump", None)),
        post.mailbox.messages[0].content,
    ]
    shown += [file.read_bytes() for file in team.home.rglob("*") if file.is_file() and file.suffix != ".toml"]
    assert "s3cret" not in str(shown)


def test_a_mistake_in_chat_costs_only_chat_and_only_until_it_is_mended(team, post, chat):
    post.settings('[chat]\nurls = ["s3cret"]')
    said = team.run("run", now=MONDAY, status=2).err
    assert "chat.urls: entry 1 is not a URL" in said and "s3cret" not in said
    post.settings(CHAT)
    team.run("run", now=TUESDAY)
    assert titles(chat) == post.subjects == ["2026-12-14"]


def test_report_send_tests_chat(team, chat):
    team.settings(CHAT)
    team.run("sync")
    assert "Posted" in team.run("report", "--send", now=MONDAY).out
    chat.status = 403
    assert "status 403" in team.run("report", "--send", now=MONDAY, status=3).err


def test_a_warning_goes_once_through_each_channel(team, post, chat):
    team.write("s2.jsonl", *(step(f"2026-12-14T{hour:02}:30:00Z", "s2", output=40_000) for hour in range(24)))
    post.settings(f'{CHAT}[accounts.team]\nreset = "Mon 00:00"\nweekly_budget_usd = 20')
    for now in ("2026-12-15T00:00", "2026-12-15T00:15"):
        team.run("run", now=now)
    assert len(post.subjects) == len(chat.posts) == 1
