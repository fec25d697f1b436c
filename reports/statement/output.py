"""The statement in the terminal, as files and as a letter."""

from functools import partial
from pathlib import Path

from seatmeter.letter import Letter
from seatmeter.reports.layout.export import to_json, write_files
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.printer import print_pdf
from seatmeter.reports.layout.render import as_letter, as_pages
from seatmeter.reports.layout.section import FULL, PDF
from seatmeter.reports.layout.text import as_text
from seatmeter.reports.statement.figures import Paid, Statement
from seatmeter.reports.statement.sections import headline, month_name, statement_sections

_COLUMNS = ("seat", "repository", *Paid().as_json())


def print_statement(statement: Statement, format: str) -> None:
    def terminal() -> None:
        print(as_text(statement_sections(statement, FULL)))

    print_as(format, statement.zone, terminal=terminal, columns=_COLUMNS, rows=statement.rows, document=statement)


def write_statement(statement: Statement, folder: Path) -> bytes:
    """Returns the PDF."""
    page = print_pdf(as_pages(month_name(statement), statement_sections(statement, PDF), is_dense=True))
    write_files(folder, {"statement.pdf": page, "statement.json": to_json(statement, statement.zone)})
    return page


def statement_letter(statement: Statement, page: bytes) -> Letter:
    return as_letter(headline(statement), partial(statement_sections, statement), [], {"statement.pdf": page})
