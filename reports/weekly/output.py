"""Writes a weekly report's three files."""

from pathlib import Path

from seatmeter.letter import Envelope, Letter, compose
from seatmeter.reports.layout.export import to_json
from seatmeter.reports.layout.files import write_whole
from seatmeter.reports.layout.mail import letter
from seatmeter.reports.layout.render import pdf
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.sections import Sections
from seatmeter.reports.weekly.sentences import Story


def write_report(report: Report, folder: Path, envelope: Envelope | None) -> Letter:
    folder.mkdir(parents=True, exist_ok=True)
    story = Story(report)
    context = {"report": report, "story": story, "sections": Sections(report), "zone": report.zone}
    context |= {"allowance": report.allowance, "changes": report.changes}
    document = pdf("weekly/templates/pdf.html", **context)
    digest = letter(story.subject, "weekly/templates/mail", {"report.pdf": document}, **context)
    write_whole(folder / "report.pdf", document)
    write_whole(folder / "report.json", to_json(report.as_json() | {"subject": story.subject}, report.zone).encode())
    write_whole(folder / "digest.eml", compose(digest, envelope, report.now.astimezone(report.zone)))
    return digest
