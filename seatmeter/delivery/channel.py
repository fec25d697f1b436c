"""A channel is one way to reach the team, such as mail or chat. The outbox treats all channels alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from seatmeter.letter import Envelope, Letter, compose

# How messages speak of each channel.
NOUNS = {"mail": "mail", "chat": "chat message"}
VERBS = {"mail": "mailed", "chat": "posted"}


@dataclass(frozen=True)
class Parcel:
    """A letter as the outbox stores it. `message` is the whole mail, and chat shows `lines`."""

    subject: str
    lines: Sequence[str]
    message: bytes


@dataclass
class SendResult:
    """Each address is in exactly one of these. The last three map it to the reason."""

    accepted: list[str] = field(default_factory=list)
    # Trying again cannot help.
    refused: dict[str, str] = field(default_factory=dict)
    # The letter did not go, and can go once the cause is mended.
    deferred: dict[str, str] = field(default_factory=dict)
    # The server was given the whole letter and did not answer, so trying again may deliver a second copy.
    unconfirmed: dict[str, str] = field(default_factory=dict)

    def add(self, other: "SendResult") -> None:
        self.accepted += other.accepted
        self.refused |= other.refused
        self.deferred |= other.deferred
        self.unconfirmed |= other.unconfirmed


class Channel(Protocol):
    @property
    def name(self) -> str:
        """Its table in the settings."""

    @property
    def addresses(self) -> Sequence[str]:
        """Whom it reaches. They are stored and shown, so none may hold a secret."""

    def send(self, parcel: Parcel, addresses: Sequence[str]) -> SendResult:
        """Tries each of these addresses once. A failure goes into the result, and is not raised."""


def pack(letter: Letter, envelope: Envelope | None, now: datetime, message_id: str | None = None) -> Parcel:
    return Parcel(letter.subject, letter.lines, compose(letter, envelope, now, message_id))
