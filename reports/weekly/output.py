"""Lays the weekly report out, and writes its three files."""

from itertools import zip_longest
from pathlib import Path

from seatmeter.letter import Envelope, Letter, compose
from seatmeter.reports.layout.export import to_json
from seatmeter.reports.layout.files import write_files
from seatmeter.reports.layout.mail import letter
from seatmeter.reports.layout.render import pdf
from seatmeter.reports.layout.section import Section
from seatmeter.reports.weekly.bought import bought_section, bought_sentence, dearest_work, sessions_section
from seatmeter.reports.weekly.carried import carried_bar, carried_note, carried_sentence, dearest_context, seats_carried
from seatmeter.reports.weekly.details import Details
from seatmeter.reports.weekly.document import document
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.over_time import days_section, weeks_section
from seatmeter.reports.weekly.seats import mail_seats, seat_causes, seats_section
from seatmeter.reports.weekly.sentences import Story


def write_report(report: Report, folder: Path, envelope: Envelope | None, corrected: bool = False) -> Letter:
    """`corrected` is for the mail that follows an incomplete one."""
    story = Story(report, corrected)
    pages = weekly_pdf(story)
    digest = weekly_letter(story, pages)
    files = {
        "report.pdf": pages,
        "report.json": to_json(document(story), report.zone).encode(),
        "digest.eml": compose(digest, envelope, report.now.astimezone(report.zone)),
    }
    write_files(folder, files)
    return digest


def weekly_letter(story: Story, pages: bytes) -> Letter:
    report, carried = story.report, carried_bar(story.report)
    return letter(
        story.subject,
        "weekly/templates/mail",
        {"report.pdf": pages} if report.comparison.team.after.steps else {},
        story.chat_lines,
        causes=story.waterfall(5),
        carried=carried,
        carried_sentence=carried_sentence(carried),
        carried_note=carried_note(part.name for part in carried),
        bought=bought_sentence(report),
        dearest_work=dearest_work(report),
        seats=mail_seats(report),
        **_shared(story),
    )


def weekly_pdf(story: Story) -> bytes:
    report, details = story.report, Details(story.report)
    summary = _in_pairs([section for section in (weeks_section(report), days_section(report)) if section])
    detail: list[list[Section | None]] = []
    if report.comparison.team.after.steps:
        causes = seat_causes(story)
        summary += [
            [seats_section(report)],
            [Section(table=causes) if causes else None],
            [seats_carried(report)],
            [dearest_context(report)],
            [bought_section(report)],
            [sessions_section(report)],
        ]
        detail = [[details.what_if()], [details.effort()], *_in_pairs(details.halves)]
    return pdf("weekly/templates/pdf.html", summary=summary, detail=detail, **_shared(story))


def _in_pairs(sections: list[Section]) -> list[list[Section | None]]:
    return [list(pair) for pair in zip_longest(sections[::2], sections[1::2])]


def _shared(story: Story) -> dict[str, object]:
    report = story.report
    return {
        "story": story,
        "report": report,
        "zone": report.zone,
        "allowance": report.allowance,
        "changes": report.changes,
    }
