"""What filled the contexts, as a sentence, tables and charts."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from seatmeter.reports.costs.contents import GROUPS, Content, cost_by_group, piece_name
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Note
from seatmeter.reports.layout.section import Section
from seatmeter.reports.layout.stacks import SHADES, StackedPair, paired_bars, stacked_area
from seatmeter.reports.layout.table import Table
from seatmeter.reports.periods import weekday_label
from seatmeter.reports.weekly.figures import Report

_REST = "the rest"
_LEAST_SHARE = 0.02
_MOST_SEATS = 6
_MOST_PIECES = 6
_FEWEST_STEPS_TO_DRAW = 20
_MEANINGS = {
    "boot": "The boot is what a context starts with: system prompt, tools and instructions.",
    "own output": "Own output is what the model wrote earlier, sent again as history.",
}


def carried_shares(report: Report) -> list[tuple[str, int]]:
    """Percentages of the whole cost, which add up to 100."""
    total, costs = report.comparison.team.after.cost_usd, cost_by_group(report.comparison.contents_after)
    names = [*_colours(costs, 4)]
    if len(names) < 2:
        return []
    shares = words.rounded_to_sum([100 * usd / total for usd in _parts(costs, names, total)], 100, 0)
    return [(name, int(share)) for name, share in zip(names, shares, strict=True) if share > 0]


def carried_in_brief(report: Report) -> Section | None:
    said = ", ".join(f"{name} {percent}%" for name, percent in carried_shares(report))
    return Section("", f"What you paid to carry: {said}.") if said else None


def explained_in(text: str) -> str:
    """What those of our terms mean that the text uses."""
    used = " ".join(text.split())
    return " ".join(meaning for term, meaning in _MEANINGS.items() if re.search(rf"\b{term}s?\b", used))


def seats_carried(report: Report) -> Section | None:
    comparison, shares = report.comparison, carried_shares(report)
    if not shares:
        return None
    colours, rows = _colours(cost_by_group(comparison.contents_after), 5), []
    for pair in comparison.top_seats(_MOST_SEATS):
        before, after = (
            _parts(cost_by_group(row for row in contents if row.seat in pair.members), colours, side.cost_usd)
            for contents, side in ((comparison.contents_before, pair.before), (comparison.contents_after, pair.after))
        )
        rows.append(StackedPair(pair.name if comparison.seats[1:] else "", before, after))
    return Section(
        "What you paid to carry: {} took {}% of the cost".format(*shares[0]),
        paired_bars(rows, colours, comparison.decimals),
        Note(
            f"Each is charged for entering the context, and for every later step that sends it again. "
            f"{explained_in(', '.join(colours))} The rest includes the writing of output."
        ),
    )


def dearest_pieces(report: Report) -> Section | None:
    comparison = report.comparison
    before, after = _by_piece(comparison.contents_before), _by_piece(comparison.contents_after)
    tokens = _by_piece(comparison.contents_after, "carried_tokens")
    total = comparison.team.after
    dearest = [name for name, usd in after.most_common(_MOST_PIECES) if usd > _LEAST_SHARE * total.cost_usd]
    if len(dearest) < 2:
        return None
    is_itemised = any(name.startswith("Boot: ") for name in after)
    rows = [
        [
            "Boot: not itemised" if name == "Boot" and is_itemised else name,
            words.tokens(tokens[name] / total.steps),
            words.spent(after[name], comparison.decimals),
            words.spent(before[name], comparison.decimals) if before[name] > 0 else "–",
        ]
        for name in dearest
    ]
    table = Table(["Content", "Tokens a step", "Cost", "Before"], rows, muted=["Before"])
    return Section("The dearest contents", table.without_empty_columns())


def dearest_context(report: Report) -> Section | None:
    found = report.dearest_context
    if not found or len(found.holdings) < _FEWEST_STEPS_TO_DRAW:
        return None
    held: Counter[str] = Counter()
    ticks: dict[str, int] = {}
    over_time = [holding.tokens for holding in found.holdings]
    for index, holding in enumerate(found.holdings):
        held.update(over_time[index])
        ticks.setdefault(weekday_label(holding.at.astimezone(report.zone)), index)
    # A group keeps the colour that it has in the chart of the seats.
    colours = _colours(cost_by_group(report.comparison.contents_after), 5)
    colours = {name: colours[name] for name in (*GROUPS, _REST) if name in colours and (held[name] or name == _REST)}
    columns = [_parts(tokens, colours, sum(tokens.values())) for tokens in over_time]
    whose = found.session.work if report.is_alone else f"{words.clipped(found.session.seat)} on {found.session.work}"
    cost = words.spent(found.cost_usd, report.comparison.decimals)
    return Section(
        f"The dearest context reached {words.tokens(max(map(sum, columns)))} tokens and cost {cost}",
        stacked_area(columns, colours, {index: day for day, index in ticks.items()}),
        Note(f"What it held, step by step: {whose}."),
    )


def _colours(costs: Mapping[str, float], most: int) -> dict[str, str]:
    """The dearest groups, and then the rest."""
    least = _LEAST_SHARE * sum(costs.values())
    names = [name for name, usd in costs.items() if usd > least and name != "other"][:most]
    return dict(zip(names, SHADES, strict=False)) | {_REST: SHADES[-1]}


def _parts(amounts: Mapping[str, float], names: Iterable[str], total: float) -> list[float]:
    named = [amounts.get(name, 0) for name in names if name != _REST]
    return [*named, max(total - sum(named), 0)]


def _by_piece(contents: Sequence[Content], figure: str = "cost_usd") -> Counter[str]:
    sums: Counter[str] = Counter()
    for content in contents:
        sums[piece_name(content, content.group)] += getattr(content, figure)
    return sums
