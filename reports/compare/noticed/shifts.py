"""The lasting shifts in one seat's setup, each with what is needed to price it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from statistics import median_low
from typing import Any, Literal, NamedTuple, TypeVar

from msgspec import Struct

from seatmeter.reports.compare.noticed.lasting import Seen, Turn, is_like, turns
from seatmeter.reports.compare.noticed.stints import Stint, steps_of

# `output` and `misses` are no settings, but are priced like them: how much a step writes, and how often it misses the
# cache for no reason of the user's.
Setting = Literal["model", "effort", "speed", "cache_lifetime", "boot", "compaction", "tool_limit", "output", "misses"]

Key = TypeVar("Key", bound=Hashable)

# Shifts that lie this close may be one change, since some sessions take it up later than others.
TOGETHER = timedelta(days=3)
# An empty value is one that the client did not log.
_VALUES: dict[Setting, Callable[[Stint], str]] = {
    "model": lambda stint: stint.model,
    "effort": lambda stint: stint.effort,
    "speed": lambda stint: "fast" if stint.fast else "standard",
    "cache_lifetime": lambda stint: "1h" if stint.hour_cache else "5m",
}


class Shift(Struct, frozen=True):
    """It holds no name of a repository or a server, so that an issued report can keep it.

    worth.sql says what `factor`, `tokens` and `shared_tokens` mean for each setting.
    """

    setting: Setting
    seat: str
    runtime: str
    agent_type: str
    at: datetime
    before: str | int | None
    after: str | int | None
    place: int | None = None
    tool: str = ""
    # The sizes of those results of the tool that its limit cuts, or would have cut.
    least_cut: float = 0
    most_cut: float = 0
    factor: float = 1
    tokens: int = 0
    shared_tokens: int = 0
    # The types of subagent that had the new value already, and so did not follow their main thread.
    spared: tuple[str, ...] = ()

    @property
    def lane(self) -> Hashable:
        """Shifts in one lane follow each other."""
        return self.setting, self.seat, self.runtime, self.agent_type, self.place, self.tool

    def threads(self, stints: Iterable[Stint]) -> list[Stint]:
        """Those of the seat's stints that are of its client, and of its type of agent."""
        return [stint for stint in stints if (stint.runtime, stint.agent_type) == (self.runtime, self.agent_type)]

    def contexts(self, stints: Iterable[Stint]) -> set[int]:
        """Those of the seat's contexts that it touched."""
        return {stint.context_key for stint in stints if stint.runtime == self.runtime and self._touches(stint)}

    def holds_in(self, stints: Iterable[Stint]) -> bool:
        """Whether most of the work that could show it still does."""
        own = self.threads(stints)
        own = [
            s for s in own if s.at >= self.at and (self.setting != "boot" or (s.boot_tokens and s.place == self.place))
        ]
        return 2 * steps_of(filter(self._touches, own)) >= steps_of(own)

    def _touches(self, stint: Stint) -> bool:
        if self.setting == "boot":
            is_new = stint.boot_tokens and stint.at >= self.at and is_like(stint.boot_tokens, self.after, self.before)
            return bool(is_new) and (stint.agent_type, stint.place) == (self.agent_type, self.place)
        if self.setting not in _VALUES:
            return stint.agent_type == self.agent_type
        follows = stint.agent_type == self.agent_type if self.agent_type else stint.agent_type not in self.spared
        return follows and _VALUES[self.setting](stint) == self.after


class Found(NamedTuple):
    """A shift with its evidence. `servers` are the MCP servers that went and that came, each joined by commas."""

    shift: Shift
    old: list[Stint]
    new: list[Stint]
    servers: tuple[str, str] = ("", "")


def find_shifts(stints: Sequence[Stint]) -> list[Found]:
    """`stints` are one seat's. Ceilings are found apart. The main threads' shifts come first."""
    found: list[Found] = []
    for (agent_type, _), own in sorted(grouped(stints, lambda stint: (stint.agent_type, stint.runtime)).items()):
        for setting in _VALUES:
            if (setting == "model" or not agent_type) and len(set(map(_VALUES[setting], own))) > 1:
                found += _settings(setting, own, stints)
        for booted in grouped((stint for stint in own if stint.boot_tokens), lambda stint: stint.place).values():
            found += _boots(booted)
    return found


def grouped(stints: Iterable[Stint], key: Callable[[Stint], Key]) -> dict[Key, list[Stint]]:
    groups = defaultdict(list)
    for stint in stints:
        groups[key(stint)].append(stint)
    return groups


def shift_at(first: Stint, setting: Setting, before: str | int | None, after: str | int | None, **more: Any) -> Shift:
    return Shift(setting, first.seat, first.runtime, first.agent_type, first.at, before, after, **more)


def _settings(setting: Setting, own: Sequence[Stint], everyone: Sequence[Stint]) -> Iterator[Found]:
    value = _VALUES[setting]
    for turn in turns([Seen(value(stint), stint) for stint in own if value(stint)]):
        since, until = turn.old[0].at, turn.old[-1].at
        earlier = grouped((s for s in everyone if s.agent_type and since <= s.at <= until), lambda s: s.agent_type)
        spared = sorted(name for name, runs in earlier.items() if any(value(run) == turn.after for run in runs))
        yield Found(shift_at(turn.new[0], setting, turn.before, turn.after, spared=tuple(spared)), turn.old, turn.new)


def _boots(booted: Sequence[Stint]) -> Iterator[Found]:
    """A server that came or went is told however few tokens it has, and stands for the boot's shift at that time."""
    by_server = []
    for turn in turns([Seen(stint.servers, stint) for stint in booted if stint.servers is not None]):
        was, now = (set(names.split(", ")) - {""} for names in (turn.before, turn.after))
        by_server.append(_boot(turn)._replace(servers=(", ".join(sorted(was - now)), ", ".join(sorted(now - was)))))
    yield from by_server
    for turn in turns([Seen(stint.boot_tokens, stint) for stint in booted]):
        if not any(turn.new[0] in found.new[:3] or found.new[0] in turn.new[:3] for found in by_server):
            yield _boot(turn)


def _boot(turn: Turn) -> Found:
    before, after = (median_low(stint.boot_tokens or 0 for stint in side) for side in (turn.old, turn.new))
    reads = [[stint.boot_read_tokens for stint in side if stint.boot_read_tokens] for side in (turn.old, turn.new)]
    shared = median_low(reads[1]) - median_low(reads[0]) if all(reads) else 0
    first, tokens = turn.new[0], after - before
    shift = shift_at(
        first, "boot", before, after, place=first.place, tokens=tokens, shared_tokens=median_low([0, shared, tokens])
    )
    return Found(shift, turn.old, turn.new)
