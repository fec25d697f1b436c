"""What the work did around a shift. No arithmetic gives that, so each figure has an interval."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from seatmeter.reports.compare.jackknife import FEWEST_UNITS, Estimate, UnitPair, Units, estimate
from seatmeter.reports.compare.noticed.shifts import TOGETHER, Found, Setting, grouped, shift_at
from seatmeter.reports.compare.noticed.stints import Stint, steps_of

# Output that was logged in full on one side, and is estimated on the other, cannot be compared.
_MOST_DIFFERENCE_IN_LOGGING = 0.3
# A client is updated every few days, so a move must be large and twice as sure as usual before we name a version.
_LEAST_FACTOR_FOR_A_VERSION = 1.5
# A token that missed the cache costs about so many that were read from it.
_MISS_WEIGHT = 12


def output_a_step(old: Sequence[Stint], new: Sequence[Stint]) -> Estimate:
    logged = [sum(stint.finished_steps for stint in side) / (steps_of(side) or 1) for side in (old, new)]
    if abs(logged[0] - logged[1]) > _MOST_DIFFERENCE_IN_LOGGING:
        return Estimate()
    return _ratio(old, new, lambda stint: (stint.output_tokens, stint.steps))


def steps_a_prompt(old: Sequence[Stint], new: Sequence[Stint]) -> Estimate:
    return _ratio(old, new, lambda stint: (stint.steps, stint.wake_ups))


def is_clear(move: Estimate) -> bool:
    return move.low is not None and move.high is not None and move.low * move.high > 0


def version_shifts(stints: Sequence[Stint]) -> Iterator[Found]:
    """For one seat's main threads: the update of each client with which output, or misses of the cache, moved most."""
    for own in grouped((s for s in stints if s.version and not s.agent_type), lambda stint: stint.runtime).values():
        versions = list(grouped(own, lambda stint: stint.version).values())
        moves: dict[Setting, list[tuple[float, Found]]] = {"output": [], "misses": []}
        for index in range(1, len(versions)):
            first = versions[index][0]
            old = [stint for used in versions[:index] for stint in used if first.at - stint.at <= 4 * TOGETHER]
            new = [stint for used in versions[index:] for stint in used if stint.at - first.at <= 2 * TOGETHER]
            for setting in moves:
                sureness, factor = (_output if setting == "output" else _misses)(old, new)
                if sureness >= 2:
                    shift = shift_at(first, setting, versions[index - 1][0].version, first.version, factor=factor)
                    moves[setting].append((sureness, Found(shift, old, new)))
        yield from (max(found, key=lambda pair: pair[0])[1] for found in moves.values() if found)


def _output(old: Sequence[Stint], new: Sequence[Stint]) -> tuple[float, float]:
    move = output_a_step(old, new)
    return _sureness(move, _LEAST_FACTOR_FOR_A_VERSION), 1 / (1 + (move.change or 0))


def _misses(old: Sequence[Stint], new: Sequence[Stint]) -> tuple[float, float]:
    move = _ratio(
        old, new, lambda stint: (stint.context_tokens + _MISS_WEIGHT * stint.missed_tokens, stint.context_tokens)
    )
    if not move.before or not move.after or move.after == 1:
        return 0, 1
    return _sureness(move, math.sqrt(_LEAST_FACTOR_FOR_A_VERSION)), (move.before - 1) / (move.after - 1)


def _sureness(move: Estimate, least_factor: float) -> float:
    """How many times its interval's reach the move is, or 0 for a small one."""
    if move.change is None or move.high is None or (size := abs(math.log1p(move.change))) < math.log(least_factor):
        return 0
    return size / max(math.log1p(move.high) - math.log1p(move.change), 1e-9)


def _ratio(old: Sequence[Stint], new: Sequence[Stint], terms: Callable[[Stint], tuple[int, int]]) -> Estimate:
    sides = []
    for side in (old, new):
        sums: dict[object, tuple[int, int]] = {}
        for stint in side:
            (over, under), (more_over, more_under) = sums.get(key := stint.sitting, (0, 0)), terms(stint)
            sums[key] = over + more_over, under + more_under
        over_and_under = np.array(list(sums.values()), float).reshape(-1, 2).T
        sides.append(Units(over_and_under[0], over_and_under[1], over_and_under[1]))
    move = estimate([UnitPair(*sides)])
    return move if min(side.working for side in sides) >= FEWEST_UNITS else move._replace(low=None, high=None)
