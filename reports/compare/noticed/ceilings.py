"""Ceilings that came or went: where contexts are compacted, and where a tool's results are cut.

Neither is logged as a setting. Each shows as sizes that pile up at one value, where at another time they pass it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median_low

from msgspec.structs import replace

from seatmeter.reports.compare.noticed.lasting import Seen, turns
from seatmeter.reports.compare.noticed.shifts import Found, grouped, shift_at
from seatmeter.reports.compare.noticed.stints import Stint

# Compactions within the first share of a size are at that size. A context over it by the second has passed it.
_NEAR, _PAST = 0.1, 0.15
# The same for a tool's results. A hook that cuts them may leave alone those of up to twice its size.
_RESULT_NEAR, _RESULT_PAST = 0.08, 1.1
# A limit is in force if half of so many large results in a row are at it.
_RESULTS_IN_A_ROW = 8


def find_ceilings(stints: Sequence[Stint]) -> Iterator[Found]:
    """In one seat's main threads."""
    for own in grouped((stint for stint in stints if not stint.agent_type), lambda stint: stint.runtime).values():
        yield from _compactions(own)
        by_tool = defaultdict(list)
        for stint in own:
            for tool, tokens in zip(stint.large_tools or (), stint.large_tokens or (), strict=True):
                by_tool[tool].append((tokens, stint))
        for tool, results in by_tool.items():
            yield from _tool_limits(tool, results)


def _tool_limits(tool: str, results: Sequence[tuple[int, Stint]]) -> Iterator[Found]:
    """The latest results show a limit that was set, and the earliest one that was lifted."""
    for row, turned_to in ((results[-_RESULTS_IN_A_ROW:], "stops"), (results[:_RESULTS_IN_A_ROW], "passes")):
        size = median_low(tokens for tokens, _ in row)
        if size <= 0 or 2 * sum(abs(tokens / size - 1) <= _RESULT_NEAR for tokens, _ in row) < _RESULTS_IN_A_ROW:
            continue
        stopped = [Seen("stops", stint) for tokens, stint in results if abs(tokens / size - 1) <= _RESULT_NEAR]
        longer = [(tokens, stint) for tokens, stint in results if tokens > size * (1 + _RESULT_PAST)]
        series = sorted(stopped + [Seen("passes", stint) for _, stint in longer], key=lambda seen: seen.stint.at)
        for turn in turns(series):
            if turn.after == turned_to and min(len(turn.old), len(turn.new)) >= _RESULTS_IN_A_ROW:
                cut = round(fmean(tokens for tokens, _ in longer)) - size
                before, after, tokens = (None, size, -cut) if turned_to == "stops" else (size, None, cut)
                shift = shift_at(turn.new[0], "tool_limit", before, after, tool=tool, tokens=tokens)
                least, most = (1 - _RESULT_NEAR, 1 + _RESULT_NEAR) if after else (1 + _RESULT_PAST, 1e6)
                shift = replace(shift, least_cut=least * size, most_cut=most * size)
                yield Found(shift, turn.old, turn.new)


def _compactions(own: Sequence[Stint]) -> Iterator[Found]:
    """At each size where contexts were often compacted, we ask whether they stopped there or went past it."""
    cycles = grouped(own, _cycle)
    ends = [stints[-1] for (context, cycle), stints in cycles.items() if (context, cycle + 1) in cycles]
    left = sorted(end.most_tokens for end in ends)
    while left:
        near = [size for size in left if size <= left[0] * (1 + 2 * _NEAR)]
        if not _pile_up(near):
            left = left[1:]
            continue
        size, left = median_low(near), left[len(near) :]
        stopped = [Seen("stops", end) for end in ends if abs(end.most_tokens / size - 1) <= _NEAR]
        passed = [Seen("passes", stint) for stint in own if stint.most_tokens > size * (1 + _PAST)]
        floor = median_low(cycles[end.context_key, end.cycle + 1][0].least_tokens for _, end in stopped)
        for turn in turns(sorted(stopped + passed, key=lambda seen: seen.stint.at)):
            is_lower = turn.after == "stops"
            stops, passes = (turn.new, turn.old) if is_lower else (turn.old, turn.new)
            if not _pile_up([stop.most_tokens for stop in stops]):
                continue
            # A context that is already past a new size is compacted at once, which says nothing of the old size.
            forced = passes[-1] if is_lower and passes[-1].context_key == stops[0].context_key else None
            other = _limit([end for end in ends if end.most_tokens > size * (1 + _PAST) and end is not forced], passes)
            before, after = (other, size) if is_lower else (size, other)
            factor = (after - floor) / max(before - floor, 1) if before and after else 0
            shift = shift_at(turn.new[0], "compaction", before, after, tokens=floor, factor=factor)
            yield Found(replace(shift, at=forced.last_at) if forced else shift, turn.old, turn.new)


def _pile_up(sizes: Sequence[int]) -> bool:
    """Two compactions by hand can be near each other by chance, but hardly within 3%."""
    return len(sizes) > 2 or (len(sizes) == 2 and max(sizes) <= 1.03 * min(sizes))


def _cycle(stint: Stint) -> tuple[int, int]:
    return stint.context_key, stint.cycle


def _limit(ends: Sequence[Stint], stints: Sequence[Stint]) -> int | None:
    """Where these stints' contexts were compacted, or None if they showed no such size."""
    size = median_low([end.most_tokens for end in ends] or [0])
    return size if max(stint.most_tokens for stint in stints) <= size * (1 + _PAST) else None
