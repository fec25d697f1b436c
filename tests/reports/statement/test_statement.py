"""What was really paid in a month."""

import subprocess
from datetime import UTC, datetime
from unittest import mock

import pytest
from pytest import approx

from seatmeter.job import statements
from seatmeter.job.opening import open_installation
from tests.lines import seat, step
from tests.mailing import Post
from tests.mailserver import mail_server
from tests.meter import limit_hit

NOW = "2027-01-04T12:00"
# At $25 a million.
DOLLAR = 40_000


def work(team, who, usd, day=15, month=12, machine="anna", cwd="/work/shop", **fields):
    session = f"{who}-{cwd[6:]}-{month}-{day}"
    lines = (
        seat(who, session),
        step(datetime(2026, month, day, 10, tzinfo=UTC), session, output=usd * DOLLAR, cwd=cwd, **fields),
    )
    team.write(f"{session}.jsonl", *lines, folder=team.folder / machine)


@pytest.fixture
def december(team):
    work(team, "builder", 1, month=11)
    work(team, "builder", 300, day=1)
    work(team, "builder", 100, day=31, cwd="/work/blog")
    work(team, "ci", 40, message={"id": "msg_bdrk_01"})
    work(team, "reviewer", 1, month=11, machine="ben")
    work(team, "reviewer", 8, machine="ben")
    work(team, "tester", 1, month=11, machine="cleo")
    tables = "".join(f'[machines.{n}]\npath = "{team.folder / n}"\naccount = "{n}"\n' for n in ("anna", "ben", "cleo"))

    def with_fees(**fees):
        lines = {name: f"plan_usd_a_month = {usd}" for name, usd in fees.items()}
        team.settings(tables + "".join(f"[accounts.{n}]\n{lines.get(n, '')}\n" for n in ("anna", "ben", "cleo")))
        team.run("sync", now=NOW)
        return team

    return with_fees


def test_fees_are_shared_by_use_and_tokens_are_added_at_their_price(december, tmp_path):
    team = december(anna=200, ben=100, cleo=20)
    found = team.json("statement", now=NOW)
    assert (found["month"], found["cost_usd"], found["paid_usd"]) == ("2026-12", approx(448), approx(360))
    assert [(row["seat"], row["repository"], row["cost_usd"], row["paid_usd"]) for row in found["rows"]] == [
        ("builder", "shop", 300, 150),
        ("reviewer", "shop", 8, 100),
        ("builder", "blog", 100, 50),
        ("ci", "shop", 40, 40),
        (None, None, 0, 20),
    ]
    said = " ".join(team.run("statement", "--month", "2026-12", "--out", tmp_path, now=NOW).out.split())
    assert "You paid $360 for agents in December 2026. That is $320 in fees and $40 by the token." in said
    assert "The plan of ben was hardly used. It cost $100, for work worth $8.00 at API prices." in said
    assert "The plan of cleo was hardly used" in said and "The plan of anna" not in said
    page = subprocess.run(["pdftotext", tmp_path / "statement.pdf", "-"], capture_output=True, text=True).stdout
    assert page.count("\f") == 1 and "$360.00" in page

    # Before a plan's first step it costs nothing, and in a month that has just begun it is not yet hardly used.
    assert team.json("statement", "--month", "2026-10", now=NOW)["paid_usd"] == 0
    assert "hardly" not in team.run("statement", "--month", "current", now=NOW).out
    assert "has not begun" in team.run("statement", "--month", "2027-02", now=NOW, status=2).err


def test_a_fee_that_is_not_set_is_asked_for_and_a_plan_that_runs_out_is_named(december, team):
    stops = limit_hit(1, "seven_day", resets=100), limit_hit(200, "seven_day", resets=268)
    team.write("stops.jsonl", *stops, folder=team.folder / "anna")
    december(anna=200)
    found, said = team.json("statement", now=NOW), " ".join(team.run("statement", now=NOW).out.split())
    assert (found["complete"], found["cost_without_fee_usd"]) == (False, approx(8))
    assert "You paid at least $240" in said and "Add `plan_usd_a_month` under `[accounts.ben]`" in said
    assert "The plan of anna kept running out. Its limits stopped work twice" in said


def test_the_statement_is_mailed_once_on_the_first_and_only_to_whoever_pays(team, tmp_path):
    team.write("s1.jsonl", step(datetime(2026, 12, 22, tzinfo=UTC), output=30 * DOLLAR))
    with mail_server(tmp_path, tls=None) as mailbox:
        post = Post(team, mailbox)
        post.settings("[accounts.default]\nplan_usd_a_month = 20", statement_to="pays@example.com")
        for now in ("2027-01-01T07:45", "2027-01-01T08:00", "2027-01-01T08:15"):
            team.run("run", now=now)
    weekly, statement = post.messages
    assert post.recipients == [["team@example.com"], ["pays@example.com"]]
    assert "These dollars are API list prices. The plans cost $20 a month." in " ".join(
        weekly.get_body(["plain"]).get_content().split()
    )
    assert statement["Subject"] == "You paid $20.00 for agents in December 2026"
    assert statement["Date"].datetime.minute == 0
    assert [part.get_filename() for part in statement.iter_attachments()] == ["statement.pdf"]


def test_a_month_with_nothing_in_it_is_looked_at_once_a_day(team):
    reading = mock.patch.object(statements, "read_statement", wraps=statements.read_statement)
    with mock.patch.dict("os.environ", team.env), reading as read:
        for now in ("2027-01-04T12:00", "2027-01-04T12:15", "2027-01-05T12:00"):
            with open_installation(now) as installation:
                statements.queue_statement_if_due(installation, outbox=None)
    assert read.call_count == 2
