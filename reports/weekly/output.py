"""Writes a weekly report's three files."""

from pathlib import Path

from seatmeter.letter import Envelope, Letter, compose
from seatmeter.reports.layout.export import to_json
from seatmeter.reports.layout.files import write_files
from seatmeter.reports.layout.mail import letter
from seatmeter.reports.layout.render import pdf
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.sections import Sections
from seatmeter.reports.weekly.sentences import Story


def write_report(report: Report, folder: Path, envelope: Envelope | None) -> Letter:
    story = Story(report)
    context = {"report": report, "story": story, "sections": Sections(report), "zone": report.zone}
    context |= {"allowance": report.allowance, "changes": report.changes}
    document = pdf("weekly/templates/pdf.html", **context)
    digest = letter(story.subject, "weekly/templates/mail", {"report.pdf": document}, **context)
    figures = to_json(report.as_json() | {"subject": story.subject}, report.zone)
    mail = compose(digest, envelope, report.now.astimezone(report.zone))
    write_files(folder, {"report.pdf": document, "report.json": figures, "digest.eml": mail})
    return digest
