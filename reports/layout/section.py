"""A report is a list of sections, each of which names the media that show it."""

from collections.abc import Callable, Sequence
from enum import Flag, auto
from typing import NamedTuple

from seatmeter.reports.layout.blocks import Block


class Medium(Flag):
    # A terminal's short answer, and its full one.
    BRIEF = auto()
    FULL = auto()
    PLAIN_MAIL = auto()
    HTML_MAIL = auto()
    PDF = auto()
    PAGE = auto()


BRIEF, FULL, PLAIN_MAIL, HTML_MAIL, PDF, PAGE = Medium
TERMINAL = BRIEF | FULL
MAIL = PLAIN_MAIL | HTML_MAIL
DOCUMENTS = PDF | PAGE
EVERYWHERE = TERMINAL | MAIL | DOCUMENTS


class Section:
    """Empty blocks are dropped, and a section with no blocks is not shown.

    Plain text leaves out a title that is `obvious` from the blocks.
    """

    def __init__(self, title: str, *blocks: "Block | Columns | None", obvious: bool = False) -> None:
        self.title, self.blocks, self.obvious = title, [block for block in blocks if block], obvious


class Columns(NamedTuple):
    """Side by side in a PDF, and one after the other elsewhere."""

    left: Sequence[Section]
    right: Sequence[Section]


def shown_in(medium: Medium, *entries: tuple[Medium, Callable[[], Section | list[Section] | None]]) -> list[Section]:
    """The sections of one medium. An entry for other media is not called, so its figures need not have been read."""
    sections: list[Section] = []
    for media, make in entries:
        if medium in media and (made := make()):
            sections += made if isinstance(made, list) else [made]
    return [section for section in sections if section.blocks]


def in_pairs(*sections: Section | None) -> list[Section]:
    """Two to a row, each half a page wide."""
    kept = [section for section in sections if section]
    return [Section("", Columns(kept[at : at + 1], kept[at + 1 : at + 2])) for at in range(0, len(kept), 2)]


def sentences(*texts: str | None) -> str:
    return " ".join(filter(None, texts))
