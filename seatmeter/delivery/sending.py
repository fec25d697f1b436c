"""Sends a letter at once, as `--send` does, and prints what became of any letter."""

import sys
from collections.abc import Mapping, Sequence

from seatmeter.delivery.channel import NOUNS, VERBS, Channel, SendResult, pack
from seatmeter.delivery.configured import Channels, envelope_of, open_channels
from seatmeter.errors import Misuse
from seatmeter.installation import Installation
from seatmeter.letter import Letter


def require_channels(installation: Installation) -> Channels:
    """Raises Misuse unless there is a channel, and the settings of each are right."""
    channels = open_channels(installation.settings, installation.home)
    if channels.mistakes or not channels.usable:
        missing = "mail: it is missing. Add a [mail] table with to, from and smtp, or a [chat] table with urls."
        raise Misuse(f"{installation.home.settings_file}: {' '.join(channels.mistakes) or missing}")
    return channels


def send_now(installation: Installation, letter: Letter, people: Sequence[str] = ()) -> bool:
    """Returns whether every address took it. With `people` it goes only to them.

    It goes past the outbox, or each failed test of the settings would arrive once they were mended.
    """
    parcel = pack(letter, envelope_of(installation.settings), installation.now.astimezone(installation.zone))
    channels, reached_all = require_channels(installation), True
    own: list[Channel] = [channels.people[name] for name in people]
    for channel in own or channels.usable:
        result = channel.send(parcel, channel.addresses)
        print_result(letter.subject, channel.name, result, "Nothing is queued: send it again once that is mended.")
        reached_all &= len(result.accepted) == len(channel.addresses)
    return reached_all


def print_result(subject: str, channel: str, result: SendResult, if_deferred: str) -> None:
    verb, noun = VERBS[channel].capitalize(), NOUNS[channel]
    if result.accepted:
        print(f'{verb} "{subject}" to {", ".join(result.accepted)}')
    for reason, addresses in _by_reason(result.refused).items():
        print(f"The {noun} to {addresses} was refused, and is not tried again: {reason}.", file=sys.stderr)
    for reason, addresses in _by_reason(result.deferred).items():
        print(f"The {noun} to {addresses} did not go: {reason}. {if_deferred}", file=sys.stderr)
    for reason, addresses in _by_reason(result.unconfirmed).items():
        print(f"The {noun} to {addresses} may or may not have arrived: {reason}.", file=sys.stderr)


def _by_reason(reasons: Mapping[str, str]) -> dict[str, str]:
    return {
        reason.rstrip("."): ", ".join(address for address in reasons if reasons[address] == reason)
        for reason in reasons.values()
    }
