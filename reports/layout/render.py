"""Fills the templates, and prints HTML to PDF."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from seatmeter.reports.layout import charts, terminal, words

_TEXT_WIDTH = 72
_FILTERS = [
    "usd",
    "cost",
    "spent",
    "signed_usd",
    "unit_usd",
    "percent",
    "change",
    "tokens",
    "number",
    "count",
    "duration",
    "listed",
    "clipped",
    "short_context",
]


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
        "text_table": lambda table: "\n".join(terminal.table_lines(table, _TEXT_WIDTH)),
        "wrapped": lambda text, indent="", hang=None: terminal.wrapped(text, _TEXT_WIDTH, indent, hang),
    }
    environment.globals["charts"] = charts
    return environment


def _commands(text: str) -> Markup:
    """Sets what a sentence has in backticks as code."""
    pieces = enumerate(text.split("`"))
    return Markup("").join(Markup("<code>{}</code>").format(piece) if n % 2 else piece for n, piece in pieces)


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def pdf(template: str, **context: Any) -> bytes:
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher

    # Styles and charts are inline, so the renderer has no need to open any address.
    document = HTML(string=render(template, **context), url_fetcher=URLFetcher(allowed_protocols=()))
    return bytes(document.write_pdf())
