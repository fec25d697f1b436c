"""The made-up team's queue: a seat takes an item, and hands a new one on to the next seat when it is done."""

from bisect import bisect, insort
from collections import defaultdict
from time import gmtime, strftime
from typing import NamedTuple


class Item(NamedTuple):
    at: int
    id: str
    handed_off_from: str = ""


class Queue:
    """A seat must be simulated after those that hand items to it."""

    def __init__(self) -> None:
        self._waiting: dict[str, list[Item]] = defaultdict(list)
        self._made = 0

    def create(self, at: int, handed_off_from: str = "") -> Item:
        self._made += 1
        return Item(at, f"qitem-{strftime('%Y%m%d%H%M%S', gmtime(at))}-{self._made:08x}", handed_off_from)

    def hand_off(self, item: Item, at: int, to: str) -> None:
        insort(self._waiting[to], self.create(at, item.id))

    def take(self, seat: str, now: int) -> Item | None:
        """The newest item that was handed to the seat before now."""
        waiting = bisect(self._waiting[seat], now, key=lambda item: item.at)
        return self._waiting[seat].pop(waiting - 1) if waiting else None
