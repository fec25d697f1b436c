"""Lays sections out as a mail, a page or the HTML of a PDF. Jinja2 loads only then, so quick commands stay quick."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

from seatmeter.letter import Letter
from seatmeter.reports.layout import words
from seatmeter.reports.layout.section import HTML_MAIL, PLAIN_MAIL, Medium, Section
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.text import as_text

if TYPE_CHECKING:
    from jinja2 import Environment


def as_letter(
    subject: str,
    sections: Callable[[Medium], list[Section]],
    lines: Sequence[str],
    attachments: Mapping[str, bytes] | None = None,
) -> Letter:
    """`lines` are what chat shows."""
    import css_inline

    html = _environment().get_template("mail.html").render(subject=subject, sections=sections(HTML_MAIL))
    text = as_text(sections(PLAIN_MAIL), PLAIN_MAIL) + "\n"
    return Letter(subject, text, css_inline.inline(html), attachments or {}, lines=lines)


def as_pages(title: str, sections: Sequence[Section], is_dense: bool = False) -> str:
    """Each headline after the first begins a page. Dense sections stand closer together."""
    return _environment().get_template("pdf.html").render(title=title, sections=sections, is_dense=is_dense)


def as_web_page(title: str, sections: Sequence[Section]) -> str:
    """One file that loads nothing and runs no script."""
    return _environment().get_template("page.html").render(title=title, sections=sections)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "clipped": words.clipped,
        "column_widths": _column_widths,
        "commands": _commands,
        "kind": lambda block: type(block).__name__.lower(),
    }
    return environment


def _commands(text: str) -> Markup:
    """Sets what a sentence has in backticks as code."""
    pieces = enumerate(re.split("`([^`]*)`", text))
    return Markup("").join(Markup("<code>{}</code>").format(piece) if n % 2 else piece for n, piece in pieces)


def _column_widths(table: Table) -> list[float]:
    """Percentages, by the length of each column's text. WeasyPrint would lay out every cell three times for them."""
    widths = []
    for title, *cells in zip(table.columns, *table.rows, *filter(None, [table.total]), strict=True):
        letters = [9 if isinstance(cell, Markup) else min(len(cell), 36) for cell in cells]
        widths.append(2 + max([*letters, *(0.8 * len(word) for word in title.split())], default=0))
    return [round(100 * width / sum(widths), 1) for width in widths]
