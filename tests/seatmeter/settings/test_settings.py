import os
import re
import subprocess
from datetime import time

import pytest

from seatmeter.settings.file import load_settings
from seatmeter.settings.times import parse_weekly
from tests.lines import seat, step
from tests.team import COMMAND

MAIL = '[mail]\nto = "a@example.com"\nfrom = "b@example.com"\nsmtp = "smtp://localhost"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('timezone = "Europe/Berln"', 'timezone: .* such as "Europe/Berlin"'),
        ('time_zone = "UTC"', "time_zone: there is no such setting. Did you mean timezone?"),
        ('[machines.a]\n[machines.b]\npth = "x"', "machines.b.pth: .* Did you mean path?"),
        ("[machines.a]\npath = 7", "machines.a.path: it has the wrong type. Write text in quotes"),
        ('[seats]\nname = "x"', r"seats: .* \[\[seats]]"),
        ('[[seats]]\nsession = "x"', r"seats\[1].name: it is missing"),
        ('[[seats]]\nname = "x"', r"seats\[1]: the rule tests nothing"),
        ('[accounts.team]\nreset = "Thu 25:00"', 'accounts.team.reset: .* like "Mon 08:00"'),
        (MAIL + 'password = "hunter2"', "mail.password: keep secrets out"),
        ("[prices.m]\ninput = 1\noutput = 2", "prices.m.cache_read: it is missing"),
        ("[prices.m]\ninput = -1\noutput = 2\ncache_read = 0", "prices.m.input: expected a number >= 0"),
        ('[kinds.tests]\ntools = ["x"]', "kinds.tests: .* Did you mean test?"),
        ("timezone = “UTC”", "line 1.*straight quotes"),
    ],
)
def test_a_wrong_setting_gets_one_message_with_the_key_and_the_remedy(team, text, message):
    (team.home / "seatmeter.toml").write_text(text)
    result = team.run("usage", status=2)
    assert re.search(message, result.err) and result.err.count("\n") == 1 and "hunter2" not in result.err


@pytest.mark.parametrize("text", ["Mon 08:00", "mon 8:00", "Monday 08:00", " MON 8am ", "Mon. 8.00"])
def test_a_weekly_time_is_read_as_people_type_it(text):
    assert parse_weekly(text, "mail.send_at") == (0, time(8))


@pytest.mark.parametrize("folder", ["../claude", "../claude/projects/"])
def test_a_file_with_a_bom_and_crlf_and_either_folder_just_works(team, folder):
    team.write("s1.jsonl", step())
    text = f'\ufefftimezone\xa0= "asia/tokyo"\r\n[machines.box]\r\npath = "{folder}"\r\n'
    (team.home / "seatmeter.toml").write_bytes(text.encode())
    team.run("sync")
    [row] = team.json("steps")["rows"]
    assert (row["machine"], row["at"]) == ("box", "2026-12-14T18:00:00+09:00")


def test_names_are_printed_as_utf8_whatever_the_locale(team):
    team.write("s1.jsonl", seat("prüfer"), step())
    team.run("sync")
    bare = os.environ | team.env | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "prüfer".encode() in subprocess.run([*COMMAND, "usage"], env=bare, capture_output=True, check=True).stdout


def test_init_writes_a_file_whose_examples_are_valid_and_never_overwrites_one(team):
    path = team.home / "seatmeter.toml"
    team.run("init", status=1)
    path.unlink()
    team.run("init")
    path.write_text(re.sub(r"(?m)^#(?=\S)", "", path.read_text()))
    assert load_settings(path).machines["build-1"].ssh == "dev@build-1"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["usage", "--by", "colour"], "--by"),
        (["usage", "--from", "12/01/2026"], "--from"),
        (["usage", "--from", "2026-12-02", "--to", "2026-12-01"], "--to"),
        (["steps", "--seat", "nobody"], "--seat"),
        (["steps", "--context", "nothing"], "--context"),
        (["report", "--week", "2099-01-01"], "--week"),
        (["what-if", "--compact-at", "12"], "--compact-at"),
    ],
)
def test_a_wrong_argument_is_named(team, arguments, message):
    assert team.run(*arguments, status=2).err.startswith(message)
