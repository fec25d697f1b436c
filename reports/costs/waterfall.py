"""The lines in which the causes are shown. As printed, they add up."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from seatmeter.reports.costs.causes import CAME_OR_WENT, Cause
from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.costs.rates import RATE_CAUSES
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Bar

_LEAST_OF_THE_COST = 0.01
_LEAST_OF_THE_LARGEST = 0.04
_WORTH_DETAIL = 25


def brief(bar: Bar) -> Bar:
    """With only the first point of its detail. A small cause has none, unless it must say which history or rate."""
    has_detail = bar.size >= _WORTH_DETAIL or bar.cause in ("context", *RATE_CAUSES)
    return replace(bar, detail=bar.detail.partition("; ")[0] if has_detail else "")


def by_size(bars: Sequence[Bar]) -> list[Bar]:
    """The causes alone, the largest first, for a list that shows no running total."""
    return sorted(bars[1:-1], key=lambda bar: (bar.cause == "others", -bar.size))


def waterfall(team: Pair, causes: Sequence[Cause], labels: tuple[str, str], most: int) -> list[Bar]:
    """The cost before, the causes, and the cost after.

    Small causes share a line, to make `most` lines. There are more where that line would not be the smallest.
    """
    before_usd, after_usd = team.before.cost_usd, team.after.cost_usd
    decimals = words.decimals_for(before_usd, after_usd)
    rounded = _rounded(causes, team.printed_difference(decimals), decimals)
    shown = _with_the_rest(rounded, max(before_usd, after_usd), most)
    lines = [(cause, usd) for cause in shown if (usd := round(cause.usd, decimals))]
    # Rises come first where falls would take the running total below zero.
    if min(accumulate((usd for _, usd in lines), initial=before_usd)) < -(10**-decimals):
        lines.sort(key=lambda line: (line[0].cause == "others", line[1] < 0))
    levels = list(accumulate((usd for _, usd in lines), initial=before_usd))
    scale = 100 / (max(*levels, after_usd) or 1)
    largest = max((abs(usd) for _, usd in lines), default=1)
    return [
        Bar(labels[0], words.usd(before_usd, decimals), 0, before_usd * scale),
        *(
            Bar(
                cause.label,
                words.signed_usd(usd, decimals),
                max(min(level, level + usd), 0) * scale,
                abs(usd) * scale,
                100 * abs(usd) / largest,
                usd > 0,
                cause.evidence or _main_seats(cause, usd, decimals),
                cause.cause,
            )
            for (cause, usd), level in zip(lines, levels, strict=False)
        ),
        Bar(labels[1], words.usd(after_usd, decimals), 0, after_usd * scale),
    ]


def _rounded(causes: Sequence[Cause], total: float, decimals: int) -> list[Cause]:
    """Rounded before the small ones are joined, so that a cause has one amount however many lines are shown.

    What a new or gone seat cost also stands in the table of seats, so the other causes take up the rounding.
    """
    whole_seats = {cause.cause: round(cause.usd, decimals) for cause in causes if cause.cause in CAME_OR_WENT}
    fixed = whole_seats if len(whole_seats) < len(causes) else {}
    free = {cause.cause: cause.usd for cause in causes if cause.cause not in fixed}
    shared = words.rounded_to_sum([*free.values()], total - sum(fixed.values()), decimals)
    amounts = fixed | dict(zip(free, shared, strict=True))
    return [replace(cause, usd=amounts[cause.cause]) for cause in causes if amounts[cause.cause]]


def _with_the_rest(causes: Sequence[Cause], cost_usd: float, most: int) -> list[Cause]:
    least = max([_LEAST_OF_THE_COST * cost_usd, *(_LEAST_OF_THE_LARGEST * abs(cause.usd) for cause in causes)])
    shown = max(1, sum(abs(cause.usd) >= least for cause in causes[: most - 1]))
    while causes[shown + 1 :]:
        rest = sum(cause.usd for cause in causes[shown:])
        if abs(rest) < abs(causes[shown - 1].usd):
            return [*causes[:shown], Cause("others", rest, "Smaller causes", "")]
        shown += 1
    return list(causes)


def _main_seats(cause: Cause, usd: float, decimals: int) -> str:
    """The two seats that moved a cause most in its direction. Where others pulled back, their amounts would be more
    than the whole, so only their names are given."""
    if len(cause.seats) < 2:
        return ""
    parts = [(name, round(part, decimals)) for name, part in cause.seats.items()]
    main = [(name, part) for name, part in sorted(parts, key=lambda seat: -seat[1] / usd)[:2] if part / usd >= 0.15]
    if len(main) == 1 and main[0][1] == usd:
        return words.seat_name(main[0][0])
    if sum(part for _, part in main) / usd > 1 + 1e-9:
        return f"mostly {words.listed([words.seat_name(name) for name, part in main if part / main[0][1] > 1 / 3])}"
    return ", ".join(f"{words.seat_name(name)} {words.signed_usd(part, decimals)}" for name, part in main)
