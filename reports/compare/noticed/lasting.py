"""Finds where a value changed and stayed changed. One odd session, or two setups used side by side, is no change."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from seatmeter.reports.compare.noticed.stints import Stint

# The new value must hold for so many days of work, as far as there are any yet, and is set against so many before.
_DAYS_AFTER, _DAYS_BEFORE = 5, 7
_FEWEST_STINTS = 6
# Subagents differ more from one session to the next than main threads do.
_FEWEST_CASES, _FEWEST_FOR_SUBAGENTS = 2, 4
_MOST_OF_THE_WORK = 0.75
# A stint weighs as much as its steps, up to this many. So neither one long session nor many one-step calls prevail.
_FULL_WEIGHT = 20
# We want so many cases of the new value that the seat's odd sessions would line up like that only this often.
_BY_CHANCE = 0.004
# Sizes in tokens that differ by less than both of these are the same.
_LEAST_TOKENS, _LEAST_SHARE = 1000, 0.05


class Seen(NamedTuple):
    """A value is a name, or a size in tokens."""

    value: Any
    stint: Stint

    @property
    def weight(self) -> int:
        return min(self.stint.steps, _FULL_WEIGHT)


class Turn(NamedTuple):
    """A value that changed, with the stints that show the old one and the new one."""

    before: Any
    after: Any
    old: list[Stint]
    new: list[Stint]


def turns(series: Sequence[Seen]) -> Iterator[Turn]:
    """`series` is in order of time."""
    since = 0
    for index in range(1, len(series)):
        first, previous = series[index].value, series[index - 1].value
        if not differ(first, previous):
            continue
        # Most odd values fall behind at once, so the days after them are not gathered first.
        if not _stays_ahead(_days_of(series, range(index, len(series)), _DAYS_AFTER), first, previous):
            continue
        later = [*_days_of(series, range(index, len(series)), _DAYS_AFTER)]
        earlier = [*_days_of(series, range(index - 1, since - 1, -1), _DAYS_BEFORE)][::-1]
        before, after = _usual(earlier), _usual(later)
        if not (differ(before, after) and is_like(first, after, before)):
            continue
        old = [seen for seen in earlier if is_like(seen.value, before, after)]
        new = [seen for seen in later if is_like(seen.value, after, before)]
        early = [seen for seen in earlier if is_like(seen.value, after, before)]
        old_cases, new_cases = (len({seen.stint.sitting for seen in side}) for side in (old, new))
        fewest = _FEWEST_FOR_SUBAGENTS if series[index].stint.agent_type else _FEWEST_CASES
        if (
            _share(new, later) >= _MOST_OF_THE_WORK
            and _share(early, earlier) <= 1 - _MOST_OF_THE_WORK
            and _share(old, earlier) > 0.5
            and old_cases >= fewest
            # Some people have another setup for the weekend.
            and (not all(map(_is_weekend, new)) or any(map(_is_weekend, old)))
            and new_cases >= max(fewest, _cases_needed(1 - _share(old, earlier), old_cases))
        ):
            since = index
            yield Turn(before, after, [seen.stint for seen in old], [seen.stint for seen in new])


def differ(one: Any, other: Any) -> bool:
    if isinstance(one, int):
        return bool(abs(one - other) >= max(_LEAST_TOKENS, _LEAST_SHARE * min(one, other)))
    return bool(one != other)


def is_like(value: Any, level: Any, other: Any) -> bool:
    """A size is like `level` if it is less than half as far from it as `other` is."""
    return bool(2 * abs(value - level) < abs(other - level) if isinstance(value, int) else value == level)


def _days_of(series: Sequence[Seen], indexes: range, most_days: int) -> Iterator[Seen]:
    days = set()
    for taken, index in enumerate(indexes):
        days.add(series[index].stint.at.date())
        if len(days) > most_days and taken >= _FEWEST_STINTS:
            break
        yield series[index]


def _stays_ahead(later: Iterable[Seen], first: Any, previous: Any) -> bool:
    """Whether the first value never falls behind the others. If it does, any change came later."""
    lead = 0
    for seen in later:
        lead += seen.weight if is_like(seen.value, first, previous) else -seen.weight
        if lead <= 0:
            return False
    return True


def _usual(series: Sequence[Seen]) -> Any:
    """The commonest name, or the median size."""
    if isinstance(series[0].value, int):
        return sorted(seen.value for seen in series)[(len(series) - 1) // 2]
    weights: Counter[str] = Counter()
    for seen in series:
        weights[seen.value] += seen.weight
    return weights.most_common(1)[0][0]


def _is_weekend(seen: Seen) -> bool:
    return seen.stint.at.weekday() >= 5


def _share(part: Iterable[Seen], whole: Iterable[Seen]) -> float:
    return sum(seen.weight for seen in part) / sum(seen.weight for seen in whole)


def _cases_needed(odd_share: float, old_cases: int) -> int:
    # A seat with few sessions may not have shown its odd ones yet.
    chance = (odd_share * old_cases + 0.5) / (old_cases + 1)
    return math.ceil(math.log(_BY_CHANCE) / math.log(chance))
