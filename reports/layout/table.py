"""The one table type. The terminal, the PDF and both parts of a mail can each show it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

Row = TypeVar("Row")


@dataclass(frozen=True)
class Table:
    """Cells are ready text, one figure to a cell. In a PDF a cell may also be a chart."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    # So many columns at the left hold names, and give way when space is short. The rest hold figures.
    names: int = 1
    total: Sequence[str] | None = None
    # The heading above the table, and the small print below it.
    title: str = ""
    note: str = ""
    # The titles of the columns that are set in grey, such as those of an earlier period.
    muted: Sequence[str] = ()

    def without(self, *columns: str) -> "Table":
        kept = [index for index, column in enumerate(self.columns) if column not in columns]

        def cut(cells: Sequence[str]) -> list[str]:
            return [cells[index] for index in kept]

        names = sum(index < self.names for index in kept)
        total = cut(self.total) if self.total else None
        return Table(cut(self.columns), [*map(cut, self.rows)], names, total, self.title, self.note, self.muted)

    def without_empty_columns(self) -> "Table":
        """Leaves out each column in which no row has anything to say."""
        cells = zip(self.columns, *self.rows, strict=True)
        return self.without(*(column for column, *below in cells if set(below) <= {"", "–"}))


def with_others(rows: Sequence[Row], most: int, sum_of: Callable[[str, Sequence[Row]], Row]) -> list[Row]:
    """At most this many rows. `sum_of` makes the last one from its name, such as "4 others", and their rows."""
    if len(rows) <= most:
        return list(rows)
    return [*rows[: most - 1], sum_of(f"{len(rows) - most + 1:,} others", rows[most - 1 :])]
