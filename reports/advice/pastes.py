"""The settings of all of a seat's findings, as one block to paste."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from seatmeter.reports.advice.ranking import Claim
from seatmeter.reports.advice.setting_text import Settings, as_a_block, merged
from seatmeter.reports.costs.clients import Clients


@dataclass(frozen=True)
class Paste:
    """Seats that need the same settings in the same client share one. `how` says where in the file they go."""

    seats: list[str]
    file: str
    how: str
    text: str


def pastes_for(claims: Iterable[Claim], clients: Clients) -> list[Paste]:
    by_seat: defaultdict[tuple[str, str], list[Settings]] = defaultdict(list)
    for remedy, savings in claims:
        for (seat, runtime), own in savings.by(lambda saving: (saving.seat, saving.runtime)).items():
            if settings := remedy.settings(clients[runtime], own):
                by_seat[seat, runtime].append(settings)
    seats: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for (seat, runtime), several in by_seat.items():
        seats[runtime, as_a_block(clients[runtime], merged(several))].append(seat)
    return [
        Paste(names, clients[runtime].settings_file, clients[runtime].how_to_paste, text)
        for (runtime, text), names in seats.items()
    ]
