"""Charts whose bars or areas are stacked from named parts."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from markupsafe import Markup

from seatmeter.reports.layout import words
from seatmeter.reports.layout.charts import ACCENT, INK, PAGE_WIDTH, PALE, line, shape, svg, text

# From dark to light, so that neighbours differ in print too. The last is for "the rest".
SHADES = ("#12306b", ACCENT, "#6494e0", "#b3ccf5", "#7d8799", "#dfe3ea")
_LIGHT = (SHADES[3], SHADES[-1])
_MOST_COLUMNS = 240


class StackedPair(NamedTuple):
    """The parts of one row in two periods, in the order of the colours."""

    name: str
    before: Sequence[float]
    after: Sequence[float]


def paired_bars(rows: Sequence[StackedPair], colours: Mapping[str, str], decimals: int) -> Markup:
    """Dollars: a thick bar for the later period, and a thin one under it for the earlier."""
    left = min(110, 8 + 4.2 * max(len(row.name) for row in rows)) if rows[0].name else 0
    scale = (PAGE_WIDTH - left - 62) / (max(sum(side) for row in rows for side in (row.before, row.after)) or 1)
    pitch = 23 if any(sum(row.before) for row in rows) else 15
    parts, x = [], left
    for name, colour in colours.items():
        parts += [shape("rect", x=x, y=1, width=6, height=6, fill=colour), text(x + 9, 6.6, name)]
        x += 20 + 3.7 * len(name)
    for number, row in enumerate(rows):
        top = 14 + number * pitch
        parts.append(text(0, top + 8.3, words.clipped(row.name, 24), fill=INK, font_size=7.5))
        for amounts, y, height in ((row.after, top, 11), (row.before, top + 12.5, 5)):
            edges = [*accumulate((usd * scale for usd in amounts), initial=left)]
            for x, usd, colour in zip(edges, amounts, colours.values(), strict=False):
                label = words.usd(usd, decimals)
                parts.append(shape("rect", x=x, y=y, width=max(usd * scale, 0), height=height, fill=colour))
                if amounts is row.after and usd * scale > 4.4 * len(label) + 3:
                    parts.append(text(x + 2.5, y + 8, label, fill=INK if colour in _LIGHT else "#fff", font_size=6.5))
            total = words.spent(sum(amounts), decimals)
            if amounts is row.after:
                parts.append(text(edges[-1] + 3, y + 8, total if sum(amounts) else "no steps", fill=INK))
            elif sum(amounts):
                parts.append(text(edges[-1] + 3, y + 5, f"{total} before", font_size=6))
    return svg(PAGE_WIDTH, 12 + len(rows) * pitch, parts)


def stacked_area(columns: Sequence[Sequence[float]], colours: Mapping[str, str], ticks: Mapping[int, str]) -> Markup:
    """Tokens, one column for each step. `ticks` labels some of the columns."""
    floor, left, wide = 104, 26, PAGE_WIDTH - 26 - 86
    top = max(map(sum, columns)) or 1
    stride = -(-len(columns) // _MOST_COLUMNS)
    shown = [max(columns[start : start + stride], key=sum) for start in range(0, len(columns), stride)]
    stacks = [[*accumulate(column)] for column in shown]
    parts = [line(left, 4, left + wide, 4), text(left - 3, 6.5, words.tokens(top), "end")]
    for index, (name, colour) in reversed([*enumerate(colours.items())]):
        steps = "".join(f"V{floor - 100 * stack[index] / top:.1f}h{wide / len(stacks):.3f}" for stack in stacks)
        parts.append(shape("path", d=f"M{left} {floor}{steps}V{floor}z", fill=colour))
        y = floor - 8 - 12 * index
        parts += [shape("rect", x=left + wide + 6, y=y, width=6, height=6, fill=colour)]
        parts += [text(left + wide + 15, y + 5.6, name)]
    parts.append(line(left, floor, left + wide, floor, PALE))
    free = 0.0
    for index, label in ticks.items():
        if (x := left + wide * index / len(columns)) >= free:
            parts += [line(x, floor, x, floor + 9, PALE), text(x + 2, floor + 9, label, font_size=6.5)]
            free = x + 4 * len(label) + 6
    return svg(PAGE_WIDTH, floor + 12, parts)


def small_stack(columns: Sequence[Sequence[float]]) -> Markup:
    """The same with no text, for a page that has hundreds. Its style sheet gives the size and each layer's colour."""
    top = max(map(sum, columns)) or 1
    stacks = [[*accumulate(column)] for column in columns]
    layers = []
    for index in reversed(range(len(stacks[0]))):
        runs = groupby(round(99 * (1 - stack[index] / top)) for stack in stacks)
        outline = "".join(f"V{height}h{len([*run])}" for height, run in runs)
        layers.append(shape("path", d=f"M0 99{outline}V99z"))
    size = {"viewBox": f"0 0 {len(stacks)} 99", "preserveAspectRatio": "none"}
    return shape("svg", Markup("").join(layers), aria_hidden="true", **size)
