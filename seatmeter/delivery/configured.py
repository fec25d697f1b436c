"""The channels that the settings name."""

import os
from dataclasses import dataclass, field

from seatmeter.delivery.channel import Channel
from seatmeter.delivery.chat.configured import chat_channel
from seatmeter.delivery.mail.channel import MailChannel
from seatmeter.delivery.mail.configured import mail_channel, own_channel
from seatmeter.errors import Misuse
from seatmeter.letter import Envelope
from seatmeter.settings.delivery import CHAT_VARIABLE, ChatSettings
from seatmeter.settings.home import Home
from seatmeter.settings.model import Settings


@dataclass
class Channels:
    """A mistake in one channel's settings costs only that channel, and is named in `mistakes`."""

    usable: list[Channel] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)
    people: dict[str, MailChannel] = field(default_factory=dict)
    # Whoever gets the monthly statement.
    payer: MailChannel | None = None


def channel_names(settings: Settings) -> list[str]:
    """It reads no secret, so a monitor that is not given any can call it."""
    has_chat = settings.chat is not None or os.environ.get(CHAT_VARIABLE, "").strip()
    return [name for name, is_set in (("mail", settings.mail), ("chat", has_chat)) if is_set]


def open_channels(settings: Settings, home: Home) -> Channels:
    """It contacts no server."""
    channels = Channels()
    for name in channel_names(settings):
        try:
            if name == "chat":
                channels.usable.append(chat_channel(settings.chat or ChatSettings(), home))
            elif settings.mail:
                channels.usable.append(mail := mail_channel(settings.mail, home))
                _add_people(channels, mail, settings)
                if settings.mail.statement_to:
                    channels.payer = own_channel(mail, "mail.statement_to", settings.mail.statement_to)
        except Misuse as error:
            channels.mistakes.append(str(error))
    if settings.people and not settings.mail:
        channels.mistakes.append("people: their mail needs a [mail] table. Add one with to, from and smtp.")
    return channels


def _add_people(channels: Channels, mail: MailChannel, settings: Settings) -> None:
    for name, person in settings.people.items():
        try:
            channels.people[name] = own_channel(mail, f"people.{name}.mail", person.mail)
        except Misuse as error:
            channels.mistakes.append(str(error))


def envelope_of(settings: Settings) -> Envelope | None:
    return Envelope(settings.mail.sender, settings.mail.recipients) if settings.mail else None
