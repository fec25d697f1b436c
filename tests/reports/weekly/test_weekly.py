import csv
import email
import email.policy
import io
import json
import subprocess
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from seatmeter.job.weekly.issuing import record
from seatmeter.letter import Envelope, Letter, compose
from seatmeter.reports.layout.export import plain
from seatmeter.reports.layout.printer import print_pdf
from seatmeter.reports.periods import week_of
from seatmeter.reports.weekly.document import document
from seatmeter.reports.weekly.figures import weekly_report
from seatmeter.reports.weekly.sentences import Story
from tests.lines import MONDAY, compaction, prompt, seat, step, tool_result
from tests.scenarios import write_team_example

NOW = MONDAY + timedelta(days=7)
LAST_WEEK = -7 * 86_400
DOLLAR = {"input": 200_000, "output": 0}


def figures(team, day=MONDAY, now=NOW, zone=UTC, status=0):
    team.run("sync", now=now.isoformat(), status=status)
    report = weekly_report(team.db, week_of(day, zone), now, zone)
    return plain(document(Story(report)), zone), Story(report)


def files(team, *arguments, now=NOW):
    """The JSON, the mail and the PDF's text that `report` writes."""
    out = team.folder / "out"
    team.run("sync", now=now.isoformat())
    team.run("report", "--out", out, *arguments, now=now.isoformat())
    text = subprocess.run(["pdftotext", out / "report.pdf", "-"], capture_output=True, text=True, check=True).stdout
    mail = email.message_from_bytes((out / "digest.eml").read_bytes(), policy=email.policy.default)
    return json.loads((out / "report.json").read_text()), mail, text


def test_the_team_example_costs_1512_dollars_three_quarters_of_it_reading(team):
    team.settings(machines=write_team_example(team.folder, start=MONDAY).machines)
    report, mail, text = files(team)
    assert report["total"]["cost_usd"] == pytest.approx(1512, abs=0.005)
    assert [round(100 * report["shares"][part]) for part in ("cache_read", "cache_write", "output")] == [75, 17, 8]
    [coordinator] = [row for row in report["seats"] if "coordinator" in row["seat"]]
    assert coordinator["cache_read_tokens"] / report["total"]["cache_read_tokens"] == pytest.approx(0.27)
    assert mail["Subject"] == "Agents cost $1,512 last week"
    assert report["change"] is None and "no change is claimed" in text
    assert [part.get_filename() for part in mail.iter_attachments()] == ["report.pdf"]
    assert all("$1,512" in mail.get_body([kind]).get_content() for kind in ("plain", "html"))


@pytest.mark.parametrize(
    ("day", "start", "end"),
    [
        ("2026-03-25", "2026-03-23T00:00:00+01:00", "2026-03-30T00:00:00+02:00"),
        ("2026-10-25", "2026-10-19T00:00:00+02:00", "2026-10-26T00:00:00+01:00"),
        ("2027-01-01", "2026-12-28T00:00:00+01:00", "2027-01-04T00:00:00+01:00"),
    ],
    ids=["summer time begins", "summer time ends", "New Year in week 53"],
)
def test_a_week_runs_from_monday_to_monday_in_the_teams_zone(team, day, start, end):
    zone = ZoneInfo("Europe/Berlin")
    team.settings(timezone=zone.key)
    for edge in map(datetime.fromisoformat, (start, end)):
        team.write("s1.jsonl", step(edge - timedelta(milliseconds=1)), step(edge))
    report, _ = figures(team, datetime.fromisoformat(day).replace(tzinfo=zone), datetime(2027, 2, 1, tzinfo=UTC), zone)
    assert report["week"] == {"start": start, "end": end}
    assert (report["previous"]["steps"], report["total"]["steps"]) == (1, 2)
    weeks = team.json("usage", "--by", "week")["rows"]
    assert [row["steps"] for row in weeks] == [1, 2, 1] and weeks[1]["week"] == start[:10]
    assert team.sql("select steps from seat_week order by week_start") == [(1,), (2,), (1,)]


def test_the_current_week_is_set_against_the_same_stretch_of_the_week_before(team):
    team.write("s1.jsonl", *(step(at, **DOLLAR) for at in (LAST_WEEK, LAST_WEEK + 2 * 86_400, 0, 60)))
    report, story = figures(team, now=MONDAY + timedelta(days=1))
    assert (report["previous"]["cost_usd"], report["total"]["cost_usd"]) == (1, 2)
    assert story.subject == "Agents cost $2.00 so far this week, up 100%: more steps"


def test_with_steps_only_in_the_current_week_that_week_is_reported(team):
    team.write("s1.jsonl", step(**DOLLAR))
    report, mail, _ = files(team, now=MONDAY + timedelta(days=1))
    assert mail["Subject"] == "Agents cost $1.00 so far this week" and not report["complete"]


def test_an_empty_week_makes_one_page_and_claims_no_saving(team):
    team.write("s1.jsonl", step(LAST_WEEK, **DOLLAR))
    _, mail, text = files(team)
    assert mail["Subject"] == "No agent steps were recorded last week" and text.count("\f") == 1


def test_a_move_to_an_unpriced_model_is_no_saving_and_damage_is_named(team):
    team.write("s1.jsonl", step(LAST_WEEK, **DOLLAR), step(LAST_WEEK + 1, **DOLLAR), step(0, **DOLLAR))
    team.write("s1.jsonl", b"oops\n", step(1, model="house-7", **DOLLAR))
    report, story = figures(team)
    assert story.subject == "Agents cost at least $1.00 last week" and not story.waterfall()
    assert story.lede.startswith("You took about as many steps and used about as many tokens.")
    assert story.caveats.alerts[0].startswith("house-7 has no price. Run `seatmeter prices update`")
    assert [gap["kind"] for gap in report["gaps"]] == ["unpriced_model", "skipped_lines"]
    assert "line 4 of -work/s1.jsonl" in report["gaps"][1]["text"]


def test_late_data_for_an_issued_week_is_told_in_the_next_report_only(team):
    team.write("s1.jsonl", step(**DOLLAR))
    told = []
    for weeks in range(3):
        _, story = figures(team, MONDAY + timedelta(weeks=weeks), NOW + timedelta(weeks=weeks))
        record(team.db, story.report)
        told.append(story.caveats.basis)
        team.write("s1.jsonl", step(5, id="late", **DOLLAR))
    assert told == [[], ["Late data changed the week of Dec 14 by +$1.00, from $1.00 to $2.00."], []]


def test_names_stay_text_in_the_pdf_the_mail_the_terminal_and_csv(team):
    names = ['<img src="file:///x">', "=SUM(A1)", "[bold]测试者", "{{ 7*7 }}\x1b[2J"]
    for number, name in enumerate(names):
        session = f"s{number}"
        team.write("all.jsonl", seat(name, session), *(step(at, session, cwd=f"/{name}") for at in (LAST_WEEK, 0)))
    _, mail, text = files(team)
    html, table = mail.get_body(["html"]).get_content(), team.run("usage").out
    assert "<img" not in html and "&lt;img" in html
    for shown in (text, table, mail.get_body(["plain"]).get_content()):
        assert all(name in shown for name in [*names[:3], "{{ 7*7 }}"]) and "\x1b" not in shown
    assert "'=SUM(A1)" in [row["seat"] for row in csv.DictReader(io.StringIO(team.run("usage", "--format", "csv").out))]


def test_the_pdf_renderer_opens_no_address(tmp_path):
    secret = tmp_path / "secret.css"
    secret.write_text('body::before { content: "leaked" }')
    pages = print_pdf(f'<link rel="stylesheet" href="{secret.as_uri()}">page')
    text = subprocess.run(["pdftotext", "-", "-"], input=pages, capture_output=True, check=True).stdout
    assert b"page" in text and b"leaked" not in text


def test_sixty_seats_make_a_short_mail_and_a_table_of_80_columns(team):
    for number in range(60):
        session = f"s{number}"
        team.write("all.jsonl", seat(f"{'a-long-pod-name-' * 4}{number}", session), prompt(-1, session))
        team.write("all.jsonl", *(step(at, session, read=9000 * number) for at in (LAST_WEEK, 0, 1)))
    report, mail, text = files(team)
    html = mail.get_body(["html"]).get_content()
    assert len(report["seats"]) == 60 and "55 others" in html and len(html.encode()) < 80_000 and text.count("\f") <= 6
    for command in (["usage", "--by", "seat,model,kind"], ["steps"], ["seats"], ["explain"], ["what-if"]):
        assert max(map(len, team.run(*command, now=NOW.isoformat()).out.splitlines())) <= 80


def test_no_conversation_text_reaches_the_database_the_output_or_the_reports(team):
    marker = "ZEBRAMARK"
    notice = f"<task-notification><task-id>a1</task-id><result>{marker}</result></task-notification>"
    call = {"type": "tool_use", "id": "t1", "name": "Agent", "input": {"prompt": marker, "description": marker}}
    team.write(
        "s1.jsonl",
        prompt(0, text=f"From: {marker}\nTo: {marker}\n---\n{marker}"),
        step(1, text=marker, tools=[f"$ {marker} run; git {marker}; npm run {marker} # {marker}", call]),
        tool_result(2, result={"stdout": marker, "agentId": "a1", "prompt": marker, "name": marker}),
        prompt(3, text=notice),
        compaction(4, content=marker),
        step(5, model="<synthetic>", error="rate_limit", text=f"hit your limit · resets 1pm ({marker})"),
        {"type": "custom-title", "customTitle": f"Please {marker} (Branch)", "sessionId": "s1"},
        f'{{"type":"assistant","message":"{marker}\n'.encode(),
    )
    said = team.run("sync")
    report, mail, text = files(team)
    tables = team.sql("select tablename from pg_tables where schemaname = 'seatmeter'")
    stored = [team.sql(f"select t::text from {name} as t") for (name,) in tables]
    bodies = [mail.get_body([kind]).get_content() for kind in ("plain", "html")]
    assert report["total"]["steps"] == 1 and marker not in repr([said, stored, report, bodies, text])


def test_more_steps_in_a_cheaper_seat_are_not_called_fewer_steps(team):
    team.write("a.jsonl", seat("dear", "a"), *(step(at, "a", **DOLLAR) for at in (LAST_WEEK, LAST_WEEK + 1, 0)))
    team.write("b.jsonl", seat("cheap", "b"), *(step(at, "b") for at in (LAST_WEEK, *range(5))))
    story = figures(team)[1]
    assert story.subject.endswith("down 49%: work moved to cheaper seats")
    assert [bar.label for bar in story.waterfall()[1:-1]] == ["Work moved to cheaper seats", "More steps"]


def test_explain_gives_the_reports_json_and_says_you_to_one_person(team):
    team.write("s1.jsonl", *(step(at, **DOLLAR) for at in (LAST_WEEK, 0, 1, 2)))
    report, _ = figures(team)
    assert team.json("explain", now=NOW.isoformat()) == report
    assert [(cause["cause"], cause["usd"]) for cause in report["causes"]] == [("steps", 2)]
    assert team.run("explain", now=NOW.isoformat()).out.splitlines()[:5] == [
        "Agents cost $3.00 last week, 3.0 times the week before: more steps.",
        "You took 3.0 times as many steps, and each step cost about the same.",
        "",
        "Why it moved, from $1.00",
        "  +$2.00  More steps (from 1 to 3)",
    ]


@pytest.mark.parametrize("subject", ["x " * 35 + "y", "Größer: =?utf-8?q?x?= " * 9 + "end", "a\r\nBcc: b@example.com"])
def test_a_subject_and_an_international_address_survive_as_text(subject):
    sent = compose(Letter(subject, "", ""), Envelope("Büro <a@bücher.example>", ["b@example.com"]), NOW)
    mail = email.message_from_bytes(sent, policy=email.policy.default)
    assert mail["Subject"].replace("= ?", "=?") == " ".join(subject.split()) and mail["Bcc"] is None
    assert mail["From"] == "Büro <a@xn--bcher-kva.example>"
