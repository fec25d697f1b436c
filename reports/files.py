"""Writes a weekly report's three files."""

import os
from pathlib import Path

from reports.export import to_json
from reports.letter import Envelope, Letter, compose, letter
from reports.render import pdf
from reports.sections import Sections
from reports.story import Story
from reports.weekly import Report


def write_report(report: Report, folder: Path, envelope: Envelope | None) -> Letter:
    folder.mkdir(parents=True, exist_ok=True)
    story = Story(report)
    context = {"report": report, "story": story, "sections": Sections(report), "zone": report.zone}
    context |= {"allowance": report.allowance, "changes": report.changes}
    document = pdf("pdf/weekly.html", **context)
    digest = letter(story.subject, "mail/weekly", {"report.pdf": document}, **context)
    write_whole(folder / "report.pdf", document)
    write_whole(folder / "report.json", to_json(report.as_json() | {"subject": story.subject}, report.zone).encode())
    write_whole(folder / "digest.eml", compose(digest, envelope, report.now.astimezone(report.zone)))
    return digest


def write_whole(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, never half of one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
