"""The weekly report as its four files, and in the terminal."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from seatmeter.letter import Envelope, Letter, compose
from seatmeter.reports.layout.export import print_csv, to_json, write_files
from seatmeter.reports.layout.printer import Printer, print_pdf
from seatmeter.reports.layout.render import as_letter, as_pages, as_web_page
from seatmeter.reports.layout.section import BRIEF, FULL, PAGE, PDF
from seatmeter.reports.layout.text import as_text
from seatmeter.reports.weekly.document import document
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.page import with_sessions
from seatmeter.reports.weekly.sections import weekly_sections
from seatmeter.reports.weekly.sentences import Story


def write_report(
    report: Report,
    folder: Path,
    envelope: Envelope | None,
    corrected: bool = False,
    printer: Printer = print_pdf,
    link_to: Callable[[str], str | None] = lambda page: None,
) -> Letter:
    """`corrected` is for the mail that follows an incomplete one. The mail of a week with no steps has no PDF.

    `link_to` is given the page, and returns the address at which the mail's reader can open it, if there is one.
    """
    story = Story(report, corrected)

    def all_but_the_pdf() -> tuple[Letter, str, str]:
        page = weekly_web_page(story)
        return weekly_letter(Story(report, corrected, link_to(page))), to_json(document(story), report.zone), page

    with ThreadPoolExecutor(1) as aside:
        html = weekly_pages(story)
        rest = aside.submit(all_but_the_pdf)
        pages = printer(html)
    digest, figures, page = rest.result()
    if report.comparison.team.after.steps:
        digest = replace(digest, attachments={"report.pdf": pages})
    mail = compose(digest, envelope, report.now.astimezone(report.zone))
    write_files(folder, {"report.pdf": pages, "report.html": page.encode(), "report.json": figures, "digest.eml": mail})
    return digest


def weekly_letter(story: Story) -> Letter:
    return as_letter(story.subject, partial(weekly_sections, story), story.chat_lines)


def weekly_pages(story: Story) -> str:
    """The HTML of the PDF."""
    return as_pages(story.dates, weekly_sections(story, PDF))


def weekly_web_page(story: Story) -> str:
    return as_web_page(story.dates, [with_sessions(story.report, each) for each in weekly_sections(story, PAGE)])


def print_brief(report: Report) -> None:
    print(as_text(weekly_sections(Story(report), BRIEF)))


def print_explanation(report: Report, format: str) -> None:
    """JSON is the whole of report.json, and CSV its causes."""
    story = Story(report)
    if format == "table":
        print(as_text(weekly_sections(story, FULL)))
    elif format == "csv":
        print_csv(["cause", "usd", "label", "evidence"], document(story)["causes"], report.zone)
    else:
        sys.stdout.write(to_json(document(story), report.zone))
