"""A warning about a seat also goes to that seat's person."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from seatmeter.delivery.outbox import LetterKind, Outbox
from seatmeter.installation import Installation
from seatmeter.letter import Letter
from seatmeter.reports.costs.owned import Owned, seats_on_machines


class DueWarning(NamedTuple):
    """`own_letter` words it for the person who has some seats, or gives None if it is not about those."""

    key: str
    letter: Letter
    own_letter: Callable[[Owned], Letter | None]


def queue_own_warnings(installation: Installation, outbox: Outbox, warnings: Sequence[DueWarning]) -> None:
    """Someone who is in mail.to has the team's copy, and gets no second one."""
    if not (warnings and outbox.people):
        return
    placed = seats_on_machines(installation.db)
    told = {address.lower() for channel in outbox.channels for address in channel.addresses}
    for own in outbox.personal:
        if own.channels[0].addresses[0].lower() not in told:
            owned = Owned.among(placed, installation.settings.people[own.person].patterns(own.person))
            for warning in warnings:
                if letter := warning.own_letter(owned):
                    own.queue(LetterKind.warning, warning.key, letter)
