"""Tables and sentences that fit the terminal. Names are printed as they are, never read as markup."""

import shutil
import sys
import textwrap
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

_GAP = "  "
_NARROWEST = 6


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 80


def say(text: str, indent: str = "", hang: str | None = None) -> None:
    hang = indent if hang is None else hang
    print(textwrap.fill(text, min(width(), 100), initial_indent=indent, subsequent_indent=hang, break_on_hyphens=False))


def heading(text: str) -> None:
    print()
    say(text)


def print_table(
    titles: Sequence[str], rows: Sequence[Sequence[str]], names: int = 1, total: Sequence[str] | None = None
) -> None:
    """The first `names` columns are text, and give way when space is short. The rest are figures."""
    body = [*rows, *([total] if total else [])]
    widths = [max(cell_len(row[column]) for row in [titles, *body]) for column in range(len(titles))]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > width():
        widest = max(range(names), key=widths.__getitem__, default=None)
        if widest is None or widths[widest] <= _NARROWEST:
            return _print_records(titles, body)
        widths[widest] -= 1

    def line(cells: Sequence[str]) -> str:
        return _GAP.join(
            _fit(cell, room) if column < names else " " * (room - cell_len(cell)) + cell
            for column, (cell, room) in enumerate(zip(cells, widths, strict=True))
        ).rstrip()

    rule = _GAP.join("─" * room for room in widths)
    print(line(titles), rule, *map(line, rows), *([rule, line(total)] if total else []), sep="\n")


def _fit(text: str, room: int) -> str:
    """Cuts from the middle, since paths and seat names differ at either end."""
    if cell_len(text) <= room:
        return set_cell_size(text, room)
    head = (room - 1) // 2
    return set_cell_size(text, head) + "…" + set_cell_size(text[::-1], room - 1 - head)[::-1]


def _print_records(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """One paragraph a row, for more columns than a line can hold."""
    for row in rows:
        say(
            ", ".join(f"{title} {cell}".strip() for title, cell in zip(titles, row, strict=True) if cell),
            "",
            "  ",
        )
