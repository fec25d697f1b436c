"""Tells the team that `run` cannot work at all. It needs no database, and little of the settings."""

import os
import re
import socket
import tempfile
import tomllib
import zlib
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec

from seatmeter.db.database import Busy
from seatmeter.delivery.channel import pack
from seatmeter.delivery.configured import envelope_of, open_channels
from seatmeter.delivery.sending import print_result
from seatmeter.errors import Misuse
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.job.run_log import cause_of
from seatmeter.letter import plain_letter
from seatmeter.settings.home import Home
from seatmeter.settings.model import Settings
from seatmeter.settings.times import read_clock

_QUIET_FOR = timedelta(days=1)


def send_failure_notice(home: Home, error: Exception, now_text: str | None) -> None:
    """At most once a day through each channel."""
    # Another command was in the way, and the next run finds it done or disconnects it.
    if isinstance(error, Busy):
        return
    settings, now = _channel_settings(home), read_clock(now_text)
    deleter = " or ".join(runtime.client.title for runtime in RUNTIMES if runtime.cleans_up)
    letter = plain_letter(
        f"Seatmeter cannot run on {socket.gethostname()}",
        f"`seatmeter run` stopped: {cause_of(error).rstrip('.')}.",
        f"Until that is mended, reports and warnings do not go out. Mend it soon: {deleter} deletes its "
        "old transcripts. This is sent at most once a day.",
    )
    for channel in open_channels(settings, home).usable:
        if stamp := _claim_today(home, channel.name, now):
            result = channel.send(pack(letter, envelope_of(settings), now), channel.addresses)
            print_result(letter.subject, channel.name, result, "The next run tries again.")
            if len(result.deferred) == len(channel.addresses):
                stamp.unlink(missing_ok=True)


def _channel_settings(home: Home) -> Settings:
    """[mail] and [chat] are each read alone, since a mistake elsewhere in the file may be why the run failed."""
    tables: dict[str, Any] = {}
    with suppress(OSError):
        text = home.settings_file.read_text("utf-8-sig", errors="replace").replace("\xa0", " ")
        for part in re.split(r"(?m)^(?=[ \t]*\[)", text):
            with suppress(tomllib.TOMLDecodeError, msgspec.ValidationError, Misuse):
                found = {name: table for name, table in tomllib.loads(part).items() if name in ("mail", "chat")}
                msgspec.convert(found, Settings, strict=False)
                tables |= found
    return msgspec.convert(tables, Settings, strict=False)


def _claim_today(home: Home, channel: str, now: datetime) -> Path | None:
    """Notes the time as the date of an empty file, which a full disk still has room for.

    The temporary folder stands in for a home that cannot be written. With no note there is no notice, or every
    run would send one.
    """
    stamps = [
        home.folder / f".failure-{channel}",
        Path(tempfile.gettempdir(), f"seatmeter-{zlib.crc32(bytes(home.folder)):x}-failure-{channel}"),
    ]
    for stamp in stamps:
        with suppress(OSError):
            if abs(now.timestamp() - stamp.lstat().st_mtime) < _QUIET_FOR.total_seconds():
                return None
    for stamp in stamps:
        with suppress(OSError):
            os.close(os.open(stamp, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600))
            os.utime(stamp, (now.timestamp(), now.timestamp()))
            return stamp
    return None
