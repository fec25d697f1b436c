from typing import get_args

import pytest

from seatmeter.reports.layout import blocks
from seatmeter.reports.layout.render import as_letter, as_pages
from seatmeter.reports.layout.section import FULL, MAIL, PDF, Columns, Section, shown_in
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.text import as_text

NAME = "<i>tester"
BLOCKS = [
    NAME,
    blocks.Lede(NAME),
    blocks.Alert(NAME),
    blocks.Note(NAME),
    blocks.Headline(NAME),
    blocks.Statement(NAME, "More."),
    blocks.Footer([NAME]),
    blocks.Bullets([NAME]),
    blocks.Terms([("Seat", NAME)]),
    blocks.Tiles([blocks.Tile("$1", NAME)]),
    blocks.Causes([blocks.Bar(NAME, "+$1", 0, 100)]),
    blocks.Findings([blocks.Advice("$1", "new", NAME, "Act.", "", "", "seatmeter what-if")]),
    Table(["Seat"], [[NAME]]),
    Columns([], [Section("", NAME)]),
]


def test_every_kind_of_block_is_tried_here():
    """Only the page has drawers, and only a mail has a link. Their own tests try those."""
    assert set(get_args(blocks.Block)) - {blocks.Drawers, blocks.Link} <= set(map(type, BLOCKS))


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: type(block).__name__)
def test_every_medium_shows_the_block_and_keeps_a_name_as_text(block):
    sections = [Section("", block)]
    mail = as_letter("", lambda medium: sections, [])
    assert NAME in mail.text and NAME in as_text(sections)
    for html in (mail.html, as_pages("", sections)):
        assert "&lt;i&gt;tester" in html and NAME not in html


def test_a_medium_gets_only_its_own_sections_that_have_something_to_say():
    sections = shown_in(
        FULL,
        (PDF, lambda: pytest.fail("A section of the PDF was made for the terminal.")),
        (FULL, lambda: Section("Empty", "", None, blocks.Bullets())),
        (FULL | MAIL, lambda: [Section("Title", "One."), Section("Obvious", "Two.", obvious=True)]),
    )
    assert as_text(sections) == "Title\n  One.\n\nTwo."


def test_a_lone_backtick_in_a_name_is_not_taken_for_a_command():
    assert "<code>/clear</code> in dev`s seat" in as_pages("", [Section("", "`/clear` in dev`s seat")])
