"""Turns the [chat] settings into a channel, or says which key is wrong. No message quotes a URL."""

import os
import re

from seatmeter.delivery.chat.channel import ChatChannel
from seatmeter.errors import Misuse
from seatmeter.settings.delivery import CHAT_VARIABLE, ChatSettings
from seatmeter.settings.home import Home


def chat_channel(chat: ChatSettings, home: Home) -> ChatChannel:
    sources = {
        "chat.urls": [chat.urls] if isinstance(chat.urls, str) else chat.urls,
        "chat.urls_file": _lines_of(chat.urls_file, home) if chat.urls_file else [],
        CHAT_VARIABLE: os.environ.get(CHAT_VARIABLE, "").split(),
    }
    for key, entries in sources.items():
        for number, entry in enumerate(entries, 1):
            if not re.fullmatch(r"[a-zA-Z0-9]+://\S+", entry.strip()):
                raise Misuse(f"{key}: entry {number} is not a URL. Write each one like slack://..., with no spaces.")
    urls = list(dict.fromkeys(entry.strip() for entries in sources.values() for entry in entries))
    if not urls:
        raise Misuse(f"chat: it has no URL. Set chat.urls, chat.urls_file or {CHAT_VARIABLE}, or remove [chat].")
    return ChatChannel(urls)


def _lines_of(setting: str, home: Home) -> list[str]:
    text = home.read_secret(setting, "chat.urls_file", "a URL on each line")
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
