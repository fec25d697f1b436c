"""Reads seatmeter.toml. Anything wrong gets one message, with the key and the remedy."""

import difflib
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import msgspec
import tzlocal
from msgspec.inspect import type_info

from seatmeter.errors import Misuse
from seatmeter.settings.model import Settings
from seatmeter.settings.rules import KINDS
from seatmeter.settings.times import parse_weekly

# Postgres takes these names for fixed offsets, with no summer time.
_AMBIGUOUS_ZONES = {
    "CET": "Europe/Brussels",
    "MET": "Europe/Brussels",
    "EET": "Europe/Athens",
    "WET": "Europe/Lisbon",
}
_TYPE_WORDS = {
    "str": "text in quotes",
    "int": "a number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
    "date": "a date such as 2026-12-14",
}


def load_settings(path: Path) -> Settings:
    try:
        # Text copied from a web page has no-break spaces.
        raw = tomllib.loads(path.read_text("utf-8-sig").replace("\xa0", " "))
    except FileNotFoundError:
        return Settings()
    except OSError as error:
        raise Misuse(f"{path}: {error.strerror}. Make it a file that this user can read.") from None
    except UnicodeDecodeError:
        raise Misuse(f"{path}: it is not UTF-8. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        remedy = 'Write each line as key = "text", with straight quotes, and each key once.'
        raise Misuse(f"{path}: {_without_urls(error)}. {remedy}") from None
    try:
        settings = _convert(raw)
        _check(settings)
    except Misuse as error:
        raise Misuse(f"{path}: {_without_urls(error)}") from None
    return settings


def team_zone(settings: Settings) -> ZoneInfo:
    if settings.timezone is None:
        try:
            name = tzlocal.get_localzone_name() or "UTC"
        except (LookupError, ValueError):
            raise Misuse('timezone: the system names no zone. Set one, such as "Europe/Berlin".') from None
    else:
        name = settings.timezone.strip()
    try:
        return ZoneInfo(_AMBIGUOUS_ZONES.get(name, name))
    except (KeyError, ValueError, OSError):
        zones = {zone.lower(): zone for zone in available_timezones()}
        if zone := zones.get(name.lower().replace(" ", "_")):
            return ZoneInfo(_AMBIGUOUS_ZONES.get(zone, zone))
        near = difflib.get_close_matches(name, zones.values(), 1) or ["Europe/Berlin"]
        raise Misuse(f'timezone: {name!r} is not a time zone. Use an IANA name, such as "{near[0]}".') from None


def _without_urls(error: Exception) -> str:
    """A chat URL in the wrong place is still a secret, and `run` mails these messages."""
    # A password may hold a space or a quote, so all up to the last @ goes too.
    return re.sub(r"://(?!example\.com/)(?:.*@)?[^\s'\"]+", "://...", str(error))


def _convert(raw: dict[str, Any]) -> Settings:
    try:
        return msgspec.convert(raw, Settings, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at ")
    path = place.rpartition("`$")[2].removesuffix("`").removeprefix(".")
    # msgspec does not say which entry of a table it refused, so try them one by one.
    section = path.partition("[...]")[0]
    for name, entry in raw[section].items() if "[...]" in path else ():
        try:
            msgspec.convert({section: {name: entry}}, Settings, strict=False)
        except msgspec.ValidationError:
            path = path.replace("[...]", f".{name}", 1)
            break
    path = re.sub(r"\[(\d+)]", lambda index: f"[{int(index[1]) + 1}]", path)
    raise Misuse(_explain(problem, path))


def _explain(problem: str, path: str) -> str:
    if field := re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", problem, re.DOTALL):
        key = f"{path}.{field[2]}".removeprefix(".")
        if field[1] == "missing required":
            return f"{key}: it is missing. Add it."
        if field[2] == "password":
            return f"{key}: keep secrets out of this file. Set SEATMETER_SMTP_PASSWORD or mail.password_file."
        return f"{key}: there is no such setting. {_suggest(field[2], _keys_of(path))}"
    if path == "seats":
        return "seats: it must be a list of rules. Start each rule with [[seats]]."
    if types := re.fullmatch(r"Expected `(.*)`, got `.*`", problem):
        wanted = dict.fromkeys(_TYPE_WORDS[name] for name in types[1].split(" | ") if name in _TYPE_WORDS)
        return f"{path}: it has the wrong type. Write {' or '.join(wanted)}."
    problem = re.sub(r"matching regex .*", "with no control characters", problem)
    problem = re.sub(r"`(\w+)`", lambda name: _TYPE_WORDS.get(name[1], name[1]), problem)
    return f"{path}: {problem[0].lower()}{problem[1:]}. Correct the value."


def _keys_of(path: str) -> list[str]:
    """The keys that the table at this path takes."""
    kind: Any = type_info(Settings)
    if path:
        kind = next(field.type for field in kind.fields if re.match(rf"{field.name}\b", path))
    while not hasattr(kind, "fields"):
        kind = getattr(kind, "value_type", None) or getattr(kind, "item_type", None) or kind.types[0]
    return [field.encode_name for field in kind.fields]


def _suggest(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    near = difflib.get_close_matches(word.lower(), choices, 1)
    return f"Did you mean {near[0]}?" if near else f"Use one of: {', '.join(choices)}."


def _check(settings: Settings) -> None:
    if settings.timezone is not None:
        team_zone(settings)
    for number, rule in enumerate(settings.seats, 1):
        if not (rule.session or rule.cwd or rule.machine or rule.agent_type):
            raise Misuse(f"seats[{number}]: the rule tests nothing. Add session, cwd, machine or agent_type.")
    for kind in settings.kinds:
        if kind not in KINDS:
            raise Misuse(f"kinds.{kind}: there is no such kind. {_suggest(kind, KINDS)}")
    for name, account in settings.accounts.items():
        if account.reset is not None:
            parse_weekly(account.reset, f"accounts.{name}.reset")
    for name, machine in settings.machines.items():
        if settings.accounts and machine.account and machine.account not in settings.accounts:
            raise Misuse(
                f"machines.{name}.account: there is no [accounts.{machine.account}]. "
                + _suggest(machine.account, settings.accounts)
            )
    if settings.mail:
        parse_weekly(settings.mail.send_at, "mail.send_at")
