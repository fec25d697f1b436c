"""Tables and sentences that fit the terminal. Names are printed as text, never as markup or escape codes."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence

# Rich measures wide characters. Its Table is not used, since importing it slows down every short command.
from rich.cells import cell_len, set_cell_size

from seatmeter.reports.layout.table import Table

LONGEST_LINE = 100

_GAP = "  "
_NARROWEST_NAME = 6
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 80


def say(text: str, indent: str = "", hang: str | None = None, wrap: bool = True) -> None:
    """Prints a paragraph. `indent` starts its first line, and `hang` the others. A command to copy is not wrapped."""
    print(wrapped(text, min(width(), LONGEST_LINE) if wrap else sys.maxsize, indent, hang))


def wrapped(text: str, room: int, indent: str = "", hang: str | None = None) -> str:
    hang = indent if hang is None else hang
    return textwrap.fill(_printable(text), room, initial_indent=indent, subsequent_indent=hang, break_on_hyphens=False)


def heading(text: str) -> None:
    print()
    say(text)


def show_table(table: Table) -> None:
    if table.title:
        heading(table.title)
    print(*table_lines(table, width()), sep="\n")
    if table.note:
        say(table.note)


def table_lines(table: Table, room: int) -> Iterator[str]:
    """Names are shortened to fit. A table that still does not fit becomes one paragraph a row."""
    body = [[" ".join(_printable(cell).splitlines()) for cell in row] for row in [*table.rows, table.total] if row]
    widths = [max(map(cell_len, cells)) for cells in zip(table.columns, *body, strict=True)]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > room:
        widest = max(range(table.names), key=widths.__getitem__, default=None)
        if widest is None or widths[widest] <= _NARROWEST_NAME:
            for row in body:
                said = (f"{column} {cell}".strip() for column, cell in zip(table.columns, row, strict=True) if cell)
                yield wrapped(", ".join(said), room, "", "  ")
            return
        widths[widest] -= 1

    def line(cells: Sequence[str]) -> str:
        return _GAP.join(
            _fit(cell, size) if column < table.names else " " * (size - cell_len(cell)) + cell
            for column, (cell, size) in enumerate(zip(cells, widths, strict=True))
        ).rstrip()

    rule = _GAP.join("─" * size for size in widths)
    yield from (line(table.columns), rule, *map(line, body[: len(table.rows)]))
    if table.total:
        yield from (rule, line(body[-1]))


def _printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def _fit(text: str, room: int) -> str:
    """Cuts from the middle, since paths and seat names differ at either end."""
    if cell_len(text) <= room:
        return set_cell_size(text, room)
    head = (room - 1) // 2
    return set_cell_size(text, head) + "…" + set_cell_size(text[::-1], room - 1 - head)[::-1]
