"""A change and its interval, drawn small enough for a table's row."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from seatmeter.reports.compare.jackknife import Estimate
from seatmeter.reports.compare.verdict import SMALLEST_CHANGE
from seatmeter.reports.layout.charts import ACCENT, MUTED, RULE, line, shape, svg

_WIDTH, _HEIGHT = 96, 8
_MARGIN = 0.45


def interval_charts(estimates: Sequence[Estimate]) -> list[Markup]:
    """All on one log scale, so that a halving and a doubling lie equally far from zero."""
    logs = [0, *(math.log1p(each.change) for each in estimates if each.change)]
    least, most = min(logs) - _MARGIN, max(logs) + _MARGIN

    def x(change: float) -> float:
        place = (math.log(max(1 + change, 1e-9)) - least) / (most - least)
        return _WIDTH * max(0, min(1, place))

    def chart(estimate: Estimate) -> Markup:
        left, right, middle = x(-SMALLEST_CHANGE), x(SMALLEST_CHANGE), _HEIGHT / 2
        parts = [
            shape("rect", x=left, y=0, width=right - left, height=_HEIGHT, fill=RULE),
            line(x(0), 0, x(0), _HEIGHT, MUTED),
        ]
        if estimate.low is not None and estimate.high is not None:
            parts.append(line(x(estimate.low), middle, x(estimate.high), middle, ACCENT, stroke_width=1))
        if estimate.change is not None:
            fill = MUTED if estimate.low is None else ACCENT
            parts.append(shape("circle", cx=x(estimate.change), cy=middle, r=1.8, fill=fill))
        return svg(_WIDTH, _HEIGHT, parts)

    return [chart(estimate) for estimate in estimates]
