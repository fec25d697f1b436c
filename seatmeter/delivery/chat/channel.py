"""The chat channel, through Apprise. A URL is a secret, so nothing that Apprise says is ever quoted."""

import hashlib
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any
from urllib.parse import parse_qs

from seatmeter.delivery.channel import Parcel, SendResult

# A word joiner is invisible. It keeps @channel, <!here>, <at>Ann</at> and [a](link) from being more than text.
_STARTS_MARKUP = re.compile(r"@|<(?=\S)|](?=\()")
_WORD_JOINER = "\u2060"
_NO_ANSWER = re.compile(r"Read timed out|Connection aborted")
_LONGEST_LINE = 600
# Apprise waits four seconds. A message whose answer comes later has arrived, but would be sent again.
_PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class ChatChannel:
    urls: Sequence[str] = field(repr=False)
    name: str = "chat"

    @property
    def addresses(self) -> list[str]:
        return [_label(url) for url in self.urls]

    def send(self, parcel: Parcel, addresses: Sequence[str]) -> SendResult:
        result = SendResult()
        for number, url in enumerate(self.urls, 1):
            if _label(url) in addresses:
                with _apprise_log() as log:
                    result.add(_post(url, number, parcel, log))
        return result


def _label(url: str) -> str:
    """Tells one URL from another without giving it away, as in slack-3f9a1c."""
    scheme = re.match(r"(?!https?:)([a-z][a-z0-9]{1,15})://", url)
    return f"{scheme[1] if scheme else 'webhook'}-{hashlib.sha256(url.encode()).hexdigest()[:6]}"


@contextmanager
def _apprise_log() -> Iterator[list[str]]:
    """Only Apprise's debug log says why a message failed. It quotes the URL, so it is kept from every handler."""
    lines: list[str] = []

    def keep(record: logging.LogRecord) -> bool:
        lines.append(record.getMessage())
        return False

    logger = logging.getLogger("apprise")
    logger.setLevel(logging.DEBUG)
    logger.addFilter(keep)
    try:
        yield lines
    finally:
        logger.removeFilter(keep)


def _post(url: str, number: int, parcel: Parcel, log: list[str]) -> SendResult:
    import apprise
    from apprise.plugins.discord import NotifyDiscord
    from apprise.plugins.google_chat import NotifyGoogleChat
    from apprise.plugins.slack import NotifySlack
    from apprise.plugins.workflows import NotifyWorkflows

    label, which = _label(url), f"chat URL {number}"
    asset = apprise.AppriseAsset(app_id="Seatmeter", app_url="", image_url_mask="", image_url_logo="", async_mode=False)
    services = apprise.Apprise(asset=asset)
    if not services.add([url]):
        reason = f"Apprise does not understand {which}. Write it as https://appriseit.com/services/ shows."
        return SendResult(deferred={label: reason})
    title, *lines = map(_as_text, [parcel.subject, *parcel.lines])
    service = services[0]
    service.overflow_mode = apprise.OverflowMode.SPLIT
    service.socket_connect_timeout = max(service.socket_connect_timeout, _PATIENCE_SECONDS)
    service.socket_read_timeout = max(service.socket_read_timeout, _PATIENCE_SECONDS)
    if isinstance(service, NotifyDiscord):
        # Discord's own address has thread_id, where Apprise reads only thread.
        service.thread_id = parse_qs(url.partition("?")[2]).get("thread_id", [service.thread_id])[0]
    is_slack = isinstance(service, NotifySlack) and not service.template
    if is_slack:
        _send_as_plain_message(service)
    is_teams = isinstance(service, NotifyWorkflows)
    if is_teams:
        # Teams takes 28 KB, but Apprise would split at 1,000 characters.
        service.body_maxlen = 10_000
    # Apprise refuses an empty body, gives Teams a title that does not wrap, and puts Slack's in an attachment.
    if is_teams or is_slack or not lines:
        title, lines = "", [title, *lines]
    # Apprise would escape text as Markdown, and these two show its backslashes.
    body_format = None if is_teams or isinstance(service, NotifyGoogleChat) else apprise.NotifyFormat.TEXT
    # Teams needs an empty line to start a new one.
    if services.notify("\n\n".join(lines), title, body_format=body_format):
        return SendResult(accepted=[label])
    if status := re.search(r"error=(\d{3})\b", "\n".join(log)):
        return SendResult(deferred={label: f"it answered with status {status[1]}. If this lasts, check {which}."})
    if any(map(_NO_ANSWER.search, log)):
        return SendResult(unconfirmed={label: "it took the message and did not answer."})
    return SendResult(deferred={label: f"it was not reached. If this lasts, check {which}."})


def _send_as_plain_message(slack: Any) -> None:
    """Apprise can only send an attachment, which Slack folds after five lines and leaves out of a phone's preview."""
    send = slack._send

    def send_unfolded(url: str, payload: dict[str, Any]) -> Any:
        for attachment in payload.pop("attachments", ()):
            payload["text"] = attachment["text"]
        return send(url, payload)

    slack.use_blocks, slack._send = False, send_unfolded


def _as_text(line: str) -> str:
    """Apprise passes mentions on, since most of its users want them."""
    printable = "".join(character if character.isprintable() else " " for character in line)
    return _STARTS_MARKUP.sub(rf"\g<0>{_WORD_JOINER}", shorten(printable, _LONGEST_LINE, placeholder="…"))
