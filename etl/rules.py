"""Copies the settings that views need into the database, and marks the history that they change."""

import fnmatch
import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Annotated, Any, LiteralString

import msgspec
from msgspec import Meta, Struct

from seatmeter.db.database import Connection, Lock, locked, store_setting
from seatmeter.etl.classify.kinds import KINDS
from seatmeter.etl.derive import DERIVE_VERSION, mark_everything
from seatmeter.etl.prices import OwnRates

Name = Annotated[str, Meta(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")]


class SeatRule(Struct, frozen=True, forbid_unknown_fields=True):
    name: Name
    session: Name | None = None
    cwd: Name | None = None
    machine: Name | None = None
    agent_type: Name | None = None


class Rules(Struct, frozen=True):
    timezone: str
    seats: Sequence[SeatRule]
    action_kinds: Mapping[str, str]
    prices: Mapping[str, Sequence[OwnRates]]
    aliases: Mapping[str, str]


def store_rules(db: Connection, rules: Rules) -> None:
    wanted = {
        "timezone": rules.timezone,
        "seats": _digest(rules.seats),
        "kinds": _digest(rules.action_kinds),
        "programs": _digest({action: kind for action, kind in rules.action_kinds.items() if action[0] == "$"}),
        "derive_version": str(DERIVE_VERSION),
        "prices": _digest([rules.prices, rules.aliases, _price_list_stamp()]),
    }
    stored = dict(db.execute("select name, value from setting").fetchall())
    changed = {name: value for name, value in wanted.items() if stored.get(name) != value}
    if not changed:
        return
    with locked(db, Lock.DERIVE), db.transaction():
        if "seats" in changed:
            _store_seat_rules(db, rules.seats)
        if "kinds" in changed:
            _store_kinds(db, rules.action_kinds)
        # Only listed programs are taken from a shell line, so the files that still exist must be read again.
        if "programs" in changed:
            store_setting(db, "rereadings", str(int(stored.get("rereadings", 0)) + 1))
        if changed.keys() & {"seats", "kinds", "derive_version"}:
            mark_everything(db, steps=bool(changed.keys() & {"kinds", "derive_version"}))
        if "prices" in changed:
            db.execute("update model set looked_up = false")
        for name, value in changed.items():
            store_setting(db, name, value)


def _digest(value: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()


def _price_list_stamp() -> float:
    """Changes when genai-prices is upgraded, and costs no import."""
    spec = find_spec("genai_prices")
    return os.path.getmtime(spec.origin) if spec and spec.origin else 0


def _store_seat_rules(db: Connection, seats: Sequence[SeatRule]) -> None:
    db.execute("delete from seat_rule")
    columns: LiteralString = "rank, seat, session_pattern, cwd_pattern, machine_pattern, agent_type_pattern"
    with db.cursor().copy(f"copy seat_rule ({columns}) from stdin") as copy:
        for rank, rule in enumerate(seats, 1):
            globs = rule.session, rule.cwd, rule.machine, rule.agent_type
            copy.write_row((rank, rule.name, *(glob and _regex(glob) for glob in globs)))


def _regex(glob: str) -> str:
    """The glob as a Postgres regular expression."""
    pieces = re.findall(r"\[!?[^]]+]|.", glob)
    return "^" + "".join(fnmatch.translate(piece).removeprefix("(?s:")[:-3] for piece in pieces) + "$"


def _store_kinds(db: Connection, action_kinds: Mapping[str, str]) -> None:
    db.execute("delete from action_kind")
    with db.cursor().copy("copy action_kind (action, pattern, kind, rank) from stdin") as copy:
        for action, kind in action_kinds.items():
            pattern = re.sub(r"[%_\\]", r"\\\g<0>", action).replace("*", "%") if "*" in action else None
            copy.write_row((action, pattern, kind, KINDS.index(kind)))
