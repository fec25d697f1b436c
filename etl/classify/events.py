"""Makes the events that a prompt, a shell line or its result stands for. Deriving finds timers and chains in them."""

import re
import shlex
from collections.abc import Iterator, Set
from contextlib import suppress
from datetime import datetime

from seatmeter.etl.classify import openrig
from seatmeter.etl.rows.columns import LARGEST_INTEGER
from seatmeter.etl.rows.tables import Event

_ID = r"qitem-(?=[A-Za-z-]{0,40}\d)[A-Za-z0-9]{1,40}(?:-[A-Za-z0-9]{1,40})?"
_ITEM = re.compile(_ID)
_CLAIM = re.compile(rf"\bqueue\s+claim\b[^\n;&|]{{0,200}}?({_ID})")
# The result is JSON, which the client may have put inside more JSON.
_IN_A_RESULT = re.compile(rf"(qitemId|handedOffFrom)\W{{1,20}}({_ID})")
_BROADCAST = re.compile(r"""\bbroadcast\s((?:'[^']*+'|"(?:[^"\\]++|\\.)*+"|[^\n;&|'"])*+)""", re.DOTALL)
# A list is left out, since a seat that polls would repeat the whole queue each time.
_SHOW_AN_ITEM = frozenset(f"$rig queue {verb}" for verb in ("claim", "handoff", "handoff-and-complete", "show"))


def of_prompt(key: int, at: datetime, trigger: str, prompt: str) -> Event:
    """`prompt` is the whole text, without any wrapping that the client put around it."""
    if trigger in ("script", "watchdog") and openrig.is_upkeep(prompt[:20_000]):
        return Event(key, at, trigger, is_upkeep=True)
    item = _ITEM.search(prompt, 0, 1000)
    chars = min(len(prompt.strip()), LARGEST_INTEGER) if trigger == "human" else 0
    return Event(key, at, trigger, chars, queue_item=item[0] if item else "")


def of_command(key: int, at: datetime, line: str, actions: Set[str]) -> Iterator[Event]:
    """`at` must not be later than the step that ran the line, since a claim counts from that step on."""
    if "$rig queue claim" in actions and (claimed := _CLAIM.findall(line)):
        yield Event(key, at, "claim", queue_item=claimed[-1])
    if "$rig broadcast" in actions and (arguments := _BROADCAST.search(line[:20_000])):
        # A line can lack a closing quote.
        with suppress(ValueError):
            yield Event(key, at, "broadcast", max(len(word.strip()) for word in ["", *shlex.split(arguments[1])]))


def shows_an_item(actions: Set[str]) -> bool:
    """Whether `of_result` should see the result of a line with these actions."""
    return not _SHOW_AN_ITEM.isdisjoint(actions)


def of_result(key: int, at: datetime, result: str) -> Iterator[Event]:
    item = ""
    for field, value in _IN_A_RESULT.findall(result, 0, 200_000):
        if field == "qitemId":
            item = value
        elif item and item != value:
            yield Event(key, at, "handoff", queue_item=item, handed_off_from=value)
