"""Puts one seat's shifts together into the changes that a reader is told of, and gives each its kind."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from seatmeter.reports.compare.noticed.ceilings import find_ceilings
from seatmeter.reports.compare.noticed.habits import output_a_step, version_shifts
from seatmeter.reports.compare.noticed.shifts import TOGETHER, Found, Shift, find_shifts
from seatmeter.reports.compare.noticed.stints import Stint

Kind = Literal["model", "effort", "version", "boot", "cache_lifetime", "compaction", "speed", "server", "tool_limit"]
# A change as it is told: the shift of a main thread, if there is one, and then others that came with it.
Together = list[Found]


def find_changes(stints: Sequence[Stint]) -> list[Together]:
    changes: list[Together] = []
    for found in (*find_shifts(stints), *find_ceilings(stints)):
        change = next((change for change in changes if _go_together(change[0], found)), None)
        if change is None:
            changes.append([_with_effect_of_effort(found, stints)])
        elif found.shift.setting == "boot":
            change.append(found)
        else:
            spared = tuple(name for name in change[0].shift.spared if name != found.shift.agent_type)
            change[0] = change[0]._replace(shift=replace(change[0].shift, spared=spared))
    # An update gets the blame only where nothing else explains the move.
    others = [change[0].shift.at for change in changes if change[0].shift.setting != "boot"]
    return changes + [
        [found]
        for found in version_shifts(stints)
        if not any(found.old[0].at <= at <= found.new[-1].at for at in others)
    ]


def _with_effect_of_effort(found: Found, stints: Iterable[Stint]) -> Found:
    """Effort has no rate of its own. We take it to have caused the difference in output, on all the work we have."""
    shift = found.shift
    if shift.setting != "effort":
        return found
    own = shift.threads(stints)
    change = output_a_step(*([s for s in own if s.effort == effort] for effort in (shift.before, shift.after))).change
    return found if change is None else found._replace(shift=replace(shift, factor=1 / (1 + change)))


def _go_together(head: Found, found: Found) -> bool:
    one, other = head.shift, found.shift
    if (one.setting, one.runtime) != (other.setting, other.runtime) or abs(one.at - other.at) > TOGETHER:
        return False
    if one.setting == "boot":
        return one.lane != other.lane and one.tokens * other.tokens > 0 and found.servers in (head.servers, ("", ""))
    return not one.agent_type and bool(other.agent_type) and (one.before, one.after) == (other.before, other.after)


def are_one(one: Shift, other: Shift) -> bool:
    """More evidence can move a shift a little, in time and in size."""
    if one.setting in ("output", "misses"):
        return one.lane == other.lane
    is_alike = one.after == other.after or not isinstance(one.after, str)
    return one.lane == other.lane and is_alike and abs(one.at - other.at) <= TOGETHER


def is_updated(found: Found) -> bool:
    """Whether the client may have brought it: the old value ended on one version, and the new began on another."""
    shift = found.shift
    was, now = ({stint.version for stint in side} for side in (found.old, found.new))
    if shift.setting == "speed" or any(found.servers) or "" in was | now or was & now:
        return False
    instructions = found.new[0].instruction_tokens - found.old[-1].instruction_tokens
    return shift.setting != "boot" or not (has_moved(found) or instructions / shift.tokens >= 0.5)


def has_moved(found: Found) -> bool:
    """Whether the new value shows only in other folders than the old one did."""
    return {stint.folder for stint in found.old}.isdisjoint(stint.folder for stint in found.new)


def told_as(found: Found) -> tuple[Kind, str | int | None, str | int | None]:
    shift = found.shift
    if any(found.servers):
        return "server", found.servers[0] or None, found.servers[1] or None
    if shift.setting == "output" or shift.setting == "misses":
        return "version", shift.before, shift.after
    if shift.setting == "boot" and is_updated(found):
        return "version", found.old[-1].version, found.new[0].version
    return shift.setting, shift.before, shift.after
