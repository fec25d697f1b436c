"""The step-for-step tables of a comparison: seats down, slices across, and both periods in each cell."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from seatmeter.reports.costs.breakdown import Breakdown, Slice
from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.layout import words

_MOST_SEATS = 8
_MOST_COLUMNS = 8


class Compared(Protocol):
    @property
    def team(self) -> Pair: ...
    @property
    def breakdown(self) -> Breakdown: ...
    @property
    def decimals(self) -> int: ...
    def top_seats(self, most: int) -> list[Pair]: ...


class Cell(NamedTuple):
    after: str
    before: str
    shade: float


@dataclass(frozen=True)
class Grid:
    title: str
    columns: list[str]
    rows: list[tuple[str, list[Cell]]]


def step_tables(comparison: Compared) -> list[Grid]:
    if not comparison.team.after.cost_usd:
        return []
    by, total = comparison.breakdown.by, comparison.team.after.cost_usd
    kind, place, size = (max(by(name), key=lambda s: s.after.cost_usd) for name in ("kind", "position", "context_size"))

    def share(part: Slice) -> str:
        return words.percent(part.after.cost_usd / total)

    places = "First steps" if place.name == "1" else f"Steps {_dashed(place.name)} of a context"
    return [
        _grid(comparison, "kind", f"By kind of step: {kind.name} took {share(kind)} of the cost"),
        _grid(comparison, "position", f"By position: {places.lower()} took {share(place)}"),
        _grid(
            comparison,
            "context_size",
            f"By context size: steps at {_dashed(size.name)} tokens took {share(size)}",
        ),
    ]


def _dashed(band: str) -> str:
    return band.replace("-", "–")


def _grid(comparison: Compared, dimension: str, title: str) -> Grid:
    breakdown = comparison.breakdown
    names = [part.name for part in breakdown.by(dimension)]
    groups = [[name] for name in names]
    if len(names) > _MOST_COLUMNS:
        groups[_MOST_COLUMNS - 1 :] = [names[_MOST_COLUMNS - 1 :]]

    def parts(pair: Pair) -> list[Slice]:
        own = breakdown.by(dimension, pair.members)
        return [Slice.sum_of("", [part for part in own if part.name in group]) for group in groups]

    seats = [(pair.name, parts(pair)) for pair in comparison.top_seats(_MOST_SEATS)]
    dearest = max(part.after.cost_usd for _, row in seats for part in row)

    def cell(part: Slice, weight: float) -> Cell:
        after, before = (words.cost(side, comparison.decimals) for side in (part.after, part.before))
        shade = round(0.25 * weight, 2) if weight > 0.1 else 0
        return Cell(after, before if part.before.steps else "", shade)

    rows = [(name, [cell(part, part.after.cost_usd / dearest) for part in row]) for name, row in seats]
    if len(seats) > 1:
        rows.append((comparison.team.name, [cell(part, 0) for part in parts(comparison.team)]))
    return Grid(title, [_dashed(group[0]) if len(group) == 1 else "others" for group in groups], rows)
