"""Lays sections out as plain text, for the terminal and for the text part of a mail."""

import sys
from collections.abc import Iterator, Sequence
from textwrap import indent

from markupsafe import Markup

from seatmeter.reports.layout import blocks
from seatmeter.reports.layout.section import PLAIN_MAIL, TERMINAL, Columns, Medium, Section, sentences
from seatmeter.reports.layout.terminal import LONGEST_LINE, table_lines, width, wrapped

_MAIL_WIDTH = 72


def as_text(sections: Sequence[Section], medium: Medium = TERMINAL) -> str:
    parts = ("\n".join(_lines(section, medium)).rstrip() for section in sections)
    return "\n\n".join(filter(None, parts))


def _lines(section: Section, medium: Medium) -> Iterator[str]:
    is_mail = medium is PLAIN_MAIL
    room = _MAIL_WIDTH if is_mail else width()

    def fill(text: str, indent: str = "", hang: str | None = None) -> str:
        return wrapped(text, min(room, LONGEST_LINE), indent, hang)

    if is_titled := section.title and not section.obvious:
        yield fill(section.title)
    for block in section.blocks:
        match block:
            case Markup() | blocks.Drawers():
                pass
            case blocks.Alert() if is_mail:
                yield fill(block, "! ") + "\n"
            case blocks.Code():
                yield indent(block, "    ")
            case str():
                yield fill(block, "  " if is_titled else "")
            case blocks.Headline(text, kicker):
                yield (f"Seatmeter, {kicker}\n\n" if kicker and is_mail else "") + fill(f"{text.removesuffix('.')}.")
            case blocks.Statement(first, rest):
                yield fill(f"{first}. {rest}")
            case blocks.Link(text, url):
                yield f"{text}:\n{url}"
            case blocks.Footer():
                yield from map(fill, filter(None, block))
            case blocks.Bullets():
                yield from (fill(item, "- ", "  ") for item in block)
            case blocks.Terms():
                yield from (fill(f"{term}: {line}", hang="  ") for term, line in block)
            case blocks.Tiles():
                yield from (f"{tile.value:>12} {tile.label:<16} {tile.change}".rstrip() for tile in block)
            case blocks.Causes():
                size = 9 if is_mail else max(len(bar.amount) for bar in block) + 2
                yield from (fill(bar.text, f"{bar.amount:>{size}}  ", " " * (size + 4)) for bar in block)
            case blocks.Findings():
                for number, advice in enumerate(block, 1):
                    saving = f"{number}. Up to {advice.saving} a week ({advice.status})"
                    if is_mail:
                        yield from (
                            f"  {saving}",
                            fill(sentences(advice.evidence, advice.action, advice.remark), "     "),
                        )
                    else:
                        yield fill(f"{saving}: {advice.evidence}", hang="   ")
                        yield fill(sentences(advice.action, advice.remark), "   ")
                        yield wrapped(advice.command, sys.maxsize, "   ")
            case Columns(left, right):
                yield as_text([*left, *right], medium)
            case table:
                yield from filter(None, [fill(table.title), *table_lines(table, room), fill(table.note)])
