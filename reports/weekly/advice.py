"""The sections of advice: the findings, the levers that only the reader can judge, and the settings to paste."""

from collections.abc import Sequence

from seatmeter.reports.advice.findings import Finding
from seatmeter.reports.advice.ranking import LEAST_USD
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Advice, Code, Findings, Note
from seatmeter.reports.layout.section import DOCUMENTS, FULL, MAIL, Medium, Section
from seatmeter.reports.weekly.figures import Report

_MOST_IN_THE_TEAMS_MAIL = 2
_NOT_TWICE = "Each figure is what the action would have saved this week, on top of the larger ones."


def findings_section(report: Report, medium: Medium) -> Section:
    if not report.findings:
        return Section("No findings", report.healthy, obvious=True)
    findings = Findings(
        Advice(words.rough_usd(f.usd), f.status, f.evidence, f.action, f.remark, f.session, f.command)
        for f in report.findings
        if not f.is_reminder
    )
    note = Note(_NOT_TWICE) if medium in DOCUMENTS and report.findings[1:] else None
    if medium in MAIL and not report.only_seats and (rest := findings[_MOST_IN_THE_TEAMS_MAIL:]):
        findings, note = Findings(findings[:_MOST_IN_THE_TEAMS_MAIL]), Note(f"The PDF has {len(rest)} more.")
    return Section("Worth doing next", findings, reminder_line(report), note)


def reminder_line(report: Report) -> str:
    reminders: Sequence[Finding] = [finding for finding in report.findings if finding.is_reminder]
    said = [
        f"{f.measure} ({'' if report.is_alone else f'{words.seats(f.seats)}, '}up to {words.rough_usd(f.usd)})"
        for f in reminders
    ]
    return f"Advised twice before: {words.listed(said)}." if said else ""


def levers_section(report: Report, medium: Medium) -> Section:
    return Section(
        "Yours to judge", report.advice.model, _boot_line(report) if medium in FULL | DOCUMENTS else None, obvious=True
    )


def _boot_line(report: Report) -> str | None:
    """This needs only the boot's size, so it also serves a client that does not log what is in it."""
    boots = [content for content in report.comparison.contents_after if content.group == "boot"]
    usd, total = sum(boot.cost_usd for boot in boots), report.comparison.team.after
    if usd < LEAST_USD:
        return None
    tokens = sum(boot.carried_tokens for boot in boots) / total.steps
    return (
        f"The boot (system prompt, tools and instructions) put {words.tokens(tokens)} tokens into each step, and cost "
        f"{words.usd(usd, 0)}. Each thousand tokens less would have saved {words.usd(1000 * usd / tokens, 2)}."
    )


def settings_sections(report: Report) -> list[Section]:
    return [
        Section(
            "Settings to paste" + ("" if report.is_alone else f" for {words.listed(paste.seats, 12)}"),
            f"This goes into {paste.file}. {paste.how}",
            Code(paste.text),
        )
        for paste in report.advice.pastes
    ]
