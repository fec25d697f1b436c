"""Each person's own mail, PDF and page, and the warnings about their seats."""

import json
import re
import shutil
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest

from seatmeter.reports.costs.owned import Owned, SeatOnMachine
from seatmeter.reports.now.surge import Surge, own_surge_letter
from seatmeter.reports.weekly import output
from tests import lines, meter
from tests.lines import MONDAY

DAY = 86_400
NOW = MONDAY + timedelta(days=7, hours=4)
ANNA = '[people.anna]\nmail = "anna@example.com"\nseats = ["anna", "anna-*"]\n'
BOB = '[people.bob]\nmail = "bob@example.com"\n'


def session(name, seat, day, steps, boot, tokens=9_000, **fields):
    """A prompt, and steps that each read a large file."""
    yield lines.seat(seat, name)
    yield lines.prompt(day * DAY - 1, name, **fields)
    for number in range(steps):
        at, id = day * DAY + 2 * number, f"toolu_{name}_{number}"
        read, write = (boot + (number - 1) * tokens, tokens) if number else (0, boot)
        yield lines.step(at, name, read=read, write=write, tools=[lines.call("Read", id)], **fields)
        yield lines.tool_result(at + 1, name, call=id, output="x" * round(2.7 * tokens), **fields)


def mail_to(post, name):
    return [mail for mail, to in zip(post.messages, post.recipients, strict=True) if to == [f"{name}@example.com"]]


def text_of(mail):
    return " ".join(mail.get_body("plain").get_content().split())


def test_nothing_that_a_colleague_does_changes_a_word_of_a_persons_report(team, post, monkeypatch):
    """Each of the colleague's names starts with zq. The PDF is kept as the HTML that it is printed from."""
    write_report = partial(output.write_report, printer=str.encode)
    monkeypatch.setattr("seatmeter.job.weekly.issuing.print_pdf", str.encode)
    monkeypatch.setattr(
        "seatmeter.cli.report.write_report", lambda *given, printer, **more: write_report(*given, **more)
    )
    desk, away = team.folder / "desk", team.folder / "away"
    for folder in (desk, away):
        (folder / "projects").mkdir(parents=True)
    post.settings(
        f'{ANNA}[people.zqperson]\nmail = "zq@example.com"\nseats = "zq*"\n{BOB}'
        '[pages]\nurl = "https://example.com/meter/"\n[accounts.mine]\nweekly_budget_usd = 90\n'
        '[accounts.zqaccount]\nweekly_budget_usd = 7\n[machines.studio]\naccount = "mine"\n'
        f'[machines.zqdesk]\npath = "{desk}"\naccount = "zqaccount"\n'
        f'[machines.zqlaptop]\npath = "{away}"\naccount = "zqaccount"\n'
    )
    for day, steps in ((-14, 2), (-7, 80), (0, 85), (1, 3)):
        team.write(f"a{day}.jsonl", *session(f"a{day}", "anna", day, steps, 160_000, 100, gitBranch="cart"))
    team.write("a1.jsonl", lines.pull_request_link(7, at=DAY + 60, session="a1"))
    team.write("ci.jsonl", *session("ci", "anna-ci", 2, 70, 12_345, cwd="/work/blog", gitBranch="main"))
    team.write("old.jsonl", *session("old", "zqaway", -14, 3, 9_000), folder=away)
    team.run("sync", now=MONDAY + timedelta(days=3))
    team.run("change", "add", "shorter prompts", "--seat", "anna", "--at", "2026-12-14", now=NOW)
    team.run("sync", now=NOW - timedelta(days=2))
    away.rename(team.folder / "shut")
    team.run("sync", now=NOW, status=3)
    team.run("report", "--seat", "anna*", "--out", team.folder / "before", "--send", now=NOW)
    assert post.recipients == [["anna@example.com"]]
    post.mailbox.messages.clear()
    shutil.rmtree(team.home / "pages")

    theirs = {"cwd": "/work/zqrepository", "gitBranch": "zqbranch", "model": "claude-sonnet-4-6"}
    for day, steps in ((-14, 9), (-7, 21), (0, 33)):
        team.write(f"b{day}.jsonl", *session(f"b{day}", "zqseat", day, steps, 12_345, **theirs), folder=desk)
    link = lines.pull_request_link(4242, "zqowner/zqrepository", 100, "b0")
    helper = lines.step(70, "b0", write=777_777, agentId="a1", attributionAgent="zqagent", attributionSkill="zqskill")
    unpriced = lines.step(90, "b0", model="claude-zqmodel-9")
    team.write("b0.jsonl", link, helper, b'{"type": "assistant", "zq\n', unpriced, folder=desk)
    # The colleague also works on Anna's branch, with a leaner boot than hers.
    for day in (-6, 1):
        team.write(f"c{day}.jsonl", *session(f"c{day}", "zqseat", day, 6, 12_345, gitBranch="cart"), folder=desk)
    team.run("change", "add", "zqchange", "--seat", "zqseat", "--at", "2026-12-15", now=NOW)
    team.run("change", "add", "zqseat leads from now on", "--at", "2026-12-15", now=NOW)
    assert "people.bob: no seat matches" in team.run("run", now=NOW, status=3).out
    team.run("run", now=NOW + timedelta(minutes=15), status=3)

    weekly = {
        name: [mail for mail in mail_to(post, name) if "gents cost" in mail["Subject"]]
        for name in ("team", "anna", "zq", "bob")
    }
    assert [*map(len, weekly.values())] == [1, 1, 1, 0]
    [mail], week = weekly["anna"], team.home / "reports" / "2026-12-14"
    assert mail["Subject"].startswith("Your agents cost $") and mail["To"] == "anna@example.com"
    assert all(
        said in text_of(mail) for said in ("anna took", "shorter prompts", "Up to $", "Settings to paste", "budget")
    )
    teams = (week / "report.json").read_text()
    for name in ["seat", "desk", "laptop", "account", "repository", "branch", "change", "model"]:
        assert f"zq{name}" in teams
    assert "lean_boot" in [row["policy"] for row in json.loads(teams)["findings"]]
    for file in ("report.json", "report.pdf", "report.html"):
        own = (week / "for-anna" / file).read_text()
        assert own == (team.folder / "before" / file).read_text() and "zq" not in own
    assert all(b"zq" not in part.get_payload(decode=True) for part in mail.walk() if not part.is_multipart())

    links = {
        name: re.search(r"https://example.com/meter/(\w{32}.html)", text_of(weekly[name][0]))[1]
        for name in ("team", "anna", "zq")
    }
    assert {file.name for file in (team.home / "pages").iterdir()} == {"index.html", *links.values()}
    page = (team.home / "pages" / links["anna"]).read_text()
    assert page == (week / "for-anna" / "report.html").read_text() and "<a " not in page
    assert f'href="https://example.com/meter/{links["anna"]}"' in mail.get_body("html").get_content()
    assert "no seat matches 'Anna'" in team.run("explain", "--seat", "Anna", now=NOW, status=2).err

    # Next week the team's report follows up the boot that was set against the colleague's, and hers does not.
    team.write("a7.jsonl", *session("a7", "anna", 7.1, 3, 160_000, 100))
    team.run("sync", now=NOW, status=3)
    for seats, is_told in (([], True), (["--seat", "anna*"], False)):
        report = json.loads(team.run("explain", "--week", "current", "--format", "json", *seats, now=NOW).out)
        assert ("lean_boot" in [row["policy"] for row in report["followed_up"]]) == is_told


@pytest.mark.parametrize(("machines", "said"), [("bcde", "The team's median $3.00"), ("bcdd", "")])
def test_a_median_needs_four_colleagues_however_many_seats_they_have(team, machines, said):
    team.settings(machines={name: team.folder / name for name in "a" + machines})
    for usd, name in enumerate("a" + machines, 1):
        step = lines.step(0, f"s{usd}", output=usd * 40_000)
        team.write(f"s{usd}.jsonl", lines.seat(f"seat{usd}", f"s{usd}"), step, folder=team.folder / name)
    text = " ".join(team.run("explain", "--sync", "--seat", "seat1", now=NOW).out.split())
    assert said in text and ("median" in text) == bool(said)


def test_a_person_has_only_their_part_of_a_session_that_a_colleagues_seat_works_in(team):
    team.settings('[[seats]]\nname = "zqseat"\nagent_type = "zqagent"')
    mate = lines.step(5, "s", output=4_000_000, agentId="a1", attributionAgent="zqagent", gitBranch="zqbranch")
    team.write("s.jsonl", *session("s", "anna", 0, 70, 90_000), mate)
    own = team.json("explain", "--sync", "--seat", "anna", now=NOW)
    assert team.sql("select from context where seat = 'zqseat'") and "zq" not in json.dumps(own)
    assert [each["cost_usd"] for each in own["sessions"]] == [pytest.approx(own["total"]["cost_usd"])]
    assert own["findings"][0]["evidence"].startswith("You ") and own["findings"][0]["command"].endswith("--seat anna")


@pytest.mark.usefixtures("written")
def test_a_persons_letter_waits_and_is_corrected_apart_from_the_others(team, post):
    """Anna is on the team's list too."""
    post.settings(ANNA + BOB + '[people.cy]\nmail = "cy"\n', to="anna@example.com")
    for name in ("anna", "bob"):
        team.write(f"{name}.jsonl", lines.seat(name, name), lines.step(0, name))
    post.mailbox.replies["DATA"] = "451 Try later"
    assert "people.cy.mail: 'cy' is not an address" in team.run("run", now=NOW, status=2).err
    post.mailbox.replies.clear()
    post.mailbox.messages.clear()
    team.run("run", now=NOW, status=2)
    team.write("bob.jsonl", lines.step(60, "bob"))
    team.run("run", now=NOW + timedelta(minutes=15), status=2)
    assert [mail["Subject"] for mail in mail_to(post, "anna")] == ["2026-12-14", "for-anna", "Corrected 2026-12-14"]
    assert [mail["Subject"] for mail in mail_to(post, "bob")] == ["for-bob", "Corrected for-bob"]


@pytest.mark.usefixtures("written")
def test_a_warning_goes_to_the_seats_person_and_a_shared_account_shows_only_its_meter(team, post):
    post.settings(f"{ANNA}{BOB}[accounts.zqaccount]\nreset = 'Thu 13:00'\nweekly_budget_usd = 960\n")
    meter.work(team, 0, 24, 13, "zqseat")
    meter.idle_wake_ups(team, 23, 60, "anna-loop")
    for hours in (24, 24.1):
        team.run("run", now=meter.hour(hours))
    runaway, allowance = mail_to(post, "anna")
    assert runaway["Subject"].startswith("Runaway seat: anna-loop keeps waking")
    assert allowance["Subject"].startswith("The shared Claude Code budget runs out")
    assert not re.search(r"zq|\$", text_of(allowance)) and mail_to(post, "bob") == []
    assert "zqseat" in text_of(mail_to(post, "team")[-1])


def test_a_runaway_hour_of_the_team_goes_to_whoever_made_most_of_it():
    spent = [("anna", 40), ("anna", 30), ("bob", 25)]
    surge = Surge([SimpleNamespace(seat=seat, machine=f"{seat}-pc", cost_usd=usd) for seat, usd in spent], 11)
    anna, bob = (own_surge_letter(surge, Owned([], [SeatOnMachine(seat, "", NOW, NOW)])) for seat in ("anna", "bob"))
    assert bob is None and "bob" not in anna.text and re.findall(r"\$\d+", anna.text) == ["$70"]
