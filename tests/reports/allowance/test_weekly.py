from unittest import mock

from seatmeter.job.opening import open_installation
from seatmeter.reports.allowance.audit import weekly_audits
from seatmeter.reports.allowance.sections import allowance_in_brief, allowance_in_full
from seatmeter.reports.layout.render import as_letter, as_pages
from seatmeter.reports.layout.section import PAGE, PDF
from seatmeter.reports.periods import week_of
from tests.meter import THURSDAY, hour, typed, work


def carried(team, in_week, now):
    team.run("sync", now=hour(now))
    with mock.patch.dict("os.environ", team.env), open_installation(str(hour(now))) as installation:
        week = week_of(hour(in_week), installation.zone)
        return weekly_audits(installation.db, week, installation.now, installation.zone)


def summaries(audits):
    mail = as_letter("", lambda medium: [allowance_in_brief(audits)], [])
    return [mail.text, mail.html, as_pages("", allowance_in_full(audits))]


def test_monday_carries_the_running_window_and_an_old_week_its_own(team):
    team.settings(THURSDAY)
    work(team, 0, 600, 5)
    typed(team, (80, 40))
    [monday], [later] = carried(team, 0, 91), carried(team, 0, 600)
    assert (monday.period.start, monday.running) == (hour(0), True)
    assert (later.period.start, later.running, round(later.used_percent)) == (hour(0), False, 84)
    assert all("84% of the allowance was used" in " ".join(text.split()) for text in summaries([later]))
    pdf, page = (as_pages("", allowance_in_full([monday] * 2 + [later] * 3, medium)) for medium in (PDF, PAGE))
    crowded = as_pages("", allowance_in_full([monday, later] * 50, PAGE))
    assert crowded.count("<svg") == 20
    assert (pdf.count("<svg"), page.count("<svg")) == (2, 3)
    assert "84%" in pdf and "report.html has 3 more accounts, and one is tight too." in pdf
    assert "more accounts" not in page
    mail = " ".join(summaries([monday] * 9 + [later] * 2)[0].split())
    assert mail.count("84% of the allowance was used") == 2 and mail.endswith("report.html has 8 more accounts.")


def test_a_window_that_began_on_the_weeks_last_day_gives_way_to_the_one_before(team):
    team.settings('[accounts.team]\nreset = "Sun 20:00"\nweekly_budget_usd = 1000')
    work(team, 0, 90)
    [audit] = carried(team, 0, 91)
    assert (audit.period.end, audit.used_percent) == (hour(79), 79)


def test_monday_says_that_the_budget_ran_out_before_thursdays_reset(team):
    team.settings(f"{THURSDAY}weekly_budget_usd = 1000")
    work(team, -168, -40)
    said = "The window before ran out on Mon Dec 7 16:45, 3 days early."
    assert all(said in " ".join(text.split()) for text in summaries(carried(team, 0, 91)))


def test_with_no_reading_the_mail_says_nothing(team):
    work(team, 0, 5)
    audits = carried(team, 0, 91)
    assert not any(section.blocks for section in [allowance_in_brief(audits), *allowance_in_full(audits)])


def test_the_audit_is_written_as_a_pdf_and_json(team, tmp_path):
    work(team, 0, 24)
    team.run("sync")
    printed = team.run("allowance", "--out", tmp_path / "out", "--format", "json", now=hour(24)).out
    assert (tmp_path / "out" / "allowance.json").read_text() == printed
    assert (tmp_path / "out" / "allowance.pdf").read_bytes().startswith(b"%PDF")
