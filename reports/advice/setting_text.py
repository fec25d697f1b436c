"""Writes settings as a client's settings file takes them."""

import json
import re
from collections.abc import Iterable
from typing import Any

from seatmeter.client import Client

Settings = dict[str, Any]

_LIST_OF_VALUES = re.compile(r"\[[^\[\]{}]*\]")
# With its keys before it, a list of this many characters still fits into 80 columns.
_SHORT_LIST = 50


def merged(several: Iterable[Settings]) -> Settings:
    """Tables and lists of the same name are joined."""
    whole: Settings = {}
    for name, value in (item for settings in several for item in settings.items()):
        if isinstance(value, dict):
            value = merged([whole.get(name, {}), value])
        elif isinstance(value, list):
            value = [*whole.get(name, []), *value]
        whole[name] = value
    return whole


def in_a_sentence(client: Client, settings: Settings) -> str:
    return ", ".join(_toml_lines(settings)) if _is_toml(client) else json.dumps(settings)[1:-1]


def as_a_block(client: Client, settings: Settings) -> str:
    if _is_toml(client):
        return "\n".join(_toml_lines(settings))
    # A line for each value, and none for a lone bracket but the outer two.
    inner = re.sub(r"(?<=[\[{])\n *|\n *(?=[\]}])", "", json.dumps(settings, indent=2)[1:-2])
    return f"{{{_LIST_OF_VALUES.sub(_on_one_line_if_short, inner)}\n}}"


def _on_one_line_if_short(values: re.Match[str]) -> str:
    line = re.sub(r"\n *", " ", values[0])
    return line if len(line) <= _SHORT_LIST else values[0]


def _is_toml(client: Client) -> bool:
    return client.settings_file.endswith(".toml")


def _toml_lines(settings: Settings) -> list[str]:
    return [f"{name} = {json.dumps(value)}" for name, value in settings.items()]
