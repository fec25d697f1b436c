"""Fills the templates."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from seatmeter.reports.layout import terminal, words
from seatmeter.reports.layout.printer import print_pdf
from seatmeter.reports.layout.table import Table

_TEXT_WIDTH = 72
_FILTERS = ("rough_usd", "count", "listed", "clipped")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parents[1]),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {name: getattr(words, name) for name in _FILTERS}
    environment.filters |= {
        "commands": _commands,
        "trim_end": str.rstrip,
        "column_widths": _column_widths,
        "text_table": lambda table: "\n".join(terminal.table_lines(table, _TEXT_WIDTH)),
        "wrapped": lambda text, indent="", hang=None: terminal.wrapped(text, _TEXT_WIDTH, indent, hang),
    }
    return environment


def _commands(text: str) -> Markup:
    """Sets what a sentence has in backticks as code."""
    pieces = enumerate(text.split("`"))
    return Markup("").join(Markup("<code>{}</code>").format(piece) if n % 2 else piece for n, piece in pieces)


def _column_widths(table: Table) -> list[float]:
    """Percentages, by the length of each column's text. WeasyPrint would lay out every cell three times for them."""
    widths = []
    for title, *cells in zip(table.columns, *table.rows, *filter(None, [table.total]), strict=True):
        letters = [9 if isinstance(cell, Markup) else min(len(cell), 36) for cell in cells]
        widths.append(2 + max([*letters, *(0.8 * len(word) for word in title.split())], default=0))
    return [round(100 * width / sum(widths), 1) for width in widths]


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def pdf(template: str, **context: Any) -> bytes:
    return print_pdf(render(template, **context))
