"""Lays the weekly report out, and writes its three files."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from seatmeter.letter import Envelope, Letter, compose
from seatmeter.reports.layout.export import to_json
from seatmeter.reports.layout.files import write_files
from seatmeter.reports.layout.mail import letter
from seatmeter.reports.layout.printer import Printer, print_pdf
from seatmeter.reports.layout.render import render
from seatmeter.reports.layout.section import Section
from seatmeter.reports.weekly.bought import bought_section, bought_sentence, dearest_work, sessions_section
from seatmeter.reports.weekly.carried import carried_bar, carried_note, carried_sentence, dearest_context, seats_carried
from seatmeter.reports.weekly.details import Details
from seatmeter.reports.weekly.document import document
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.listings import listings_section
from seatmeter.reports.weekly.over_time import days_section, weeks_section
from seatmeter.reports.weekly.seats import mail_seats, seat_causes, seats_section
from seatmeter.reports.weekly.sentences import Story

_LEAST_USD_FOR_DETAIL = 5


def write_report(
    report: Report, folder: Path, envelope: Envelope | None, corrected: bool = False, printer: Printer = print_pdf
) -> Letter:
    """`corrected` is for the mail that follows an incomplete one. The mail of a week with no steps has no PDF."""
    story = Story(report, corrected)
    with ThreadPoolExecutor(1) as aside:
        html = weekly_pages(story)
        rest = aside.submit(lambda: (weekly_letter(story), to_json(document(story), report.zone)))
        pages = printer(html)
    digest, figures = rest.result()
    if report.comparison.team.after.steps:
        digest = replace(digest, attachments={"report.pdf": pages})
    mail = compose(digest, envelope, report.now.astimezone(report.zone))
    write_files(folder, {"report.pdf": pages, "report.json": figures, "digest.eml": mail})
    return digest


def weekly_letter(story: Story) -> Letter:
    report, carried = story.report, carried_bar(story.report)
    return letter(
        story.subject,
        "weekly/templates/mail",
        lines=story.chat_lines,
        causes=[bar.brief for bar in story.waterfall(4)],
        carried=carried,
        carried_sentence=carried_sentence(carried),
        carried_note=carried_note(part.name for part in carried if part.name == "boot"),
        bought=bought_sentence(report),
        dearest_work=dearest_work(report),
        seats=mail_seats(report),
        # A tile says how much is used, so an allowance gets a sentence only if there is more to tell.
        allowance=[audit for audit in report.allowance if audit.is_tight or audit.says.in_brief or not story.tiles],
        **_shared(story),
    )


def weekly_pages(story: Story) -> str:
    """The HTML of the PDF."""
    report, details = story.report, Details(story.report)
    summary = _in_pairs([section for section in (weeks_section(report), days_section(report)) if section])
    detail: list[list[Section | None]] = []
    total = report.comparison.team.after
    if total.steps:
        causes = seat_causes(story)
        summary += [
            [seats_section(report)],
            [Section(table=causes) if causes else None],
            [seats_carried(report)],
            [dearest_context(report)],
            [bought_section(report)],
            [sessions_section(report)],
        ]
    if total.steps and (total.cost_usd >= _LEAST_USD_FOR_DETAIL or total.unpriced_steps):
        detail = [[details.what_if()], [details.effort()], *_in_pairs(details.halves), [listings_section(report)]]
    return render(
        "weekly/templates/pdf.html", summary=summary, detail=detail, allowance=report.allowance, **_shared(story)
    )


def _in_pairs(sections: list[Section]) -> list[list[Section | None]]:
    return [list(pair) for pair in zip_longest(sections[::2], sections[1::2])]


def _shared(story: Story) -> dict[str, Any]:
    report = story.report
    return {"story": story, "report": report, "zone": report.zone, "changes": report.changes}
