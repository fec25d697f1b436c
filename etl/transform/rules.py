"""Copies the settings that views need into the database, and marks the history that they change."""

import fnmatch
import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any, LiteralString
from zoneinfo import ZoneInfo

import msgspec

from seatmeter.db.database import Connection, Lock, locked, store_value
from seatmeter.etl.rows.tables import EVIDENCE
from seatmeter.etl.runtimes.registry import RUNTIMES, action_kinds
from seatmeter.etl.transform.derive import DERIVE_VERSION, mark_everything
from seatmeter.settings.model import Settings
from seatmeter.settings.rules import KINDS, SeatRule


def store_rules(db: Connection, settings: Settings, zone: ZoneInfo) -> None:
    seats = [msgspec.structs.replace(r, cwd=r.cwd and os.path.expanduser(r.cwd).rstrip("/")) for r in settings.seats]
    kinds = action_kinds(
        {kind: added.tools for kind, added in settings.kinds.items()},
        {kind: added.programs for kind, added in settings.kinds.items()},
    )
    programs = {action: kind for action, kind in kinds.items() if action[0] == "$"}
    wanted = {
        "timezone": zone.key,
        "seats": _digest(seats),
        "kinds": _digest(kinds),
        "extracted": _digest([programs, [table.row.__struct_fields__ for table in EVIDENCE]]),
        "derive_version": str(DERIVE_VERSION),
        "prices": _digest([settings.prices, settings.aliases, _price_list_stamp()]),
        **{f"client:{runtime.name}": msgspec.json.encode(runtime.client).decode() for runtime in RUNTIMES},
    }
    stored = dict(db.execute("select name, value from setting").fetchall())
    changed = {name: value for name, value in wanted.items() if stored.get(name) != value}
    if not changed:
        return
    with locked(db, Lock.DERIVE), db.transaction():
        if "seats" in changed:
            _store_seat_rules(db, seats)
        if "kinds" in changed:
            _store_kinds(db, kinds)
        # With another list of programs or a new column of evidence, the files that still exist must be read again.
        if "extracted" in changed:
            store_value(db, "rereadings", str(int(stored.get("rereadings", 0)) + 1))
        if changed.keys() & {"seats", "kinds", "derive_version"}:
            mark_everything(db, steps=bool(changed.keys() & {"kinds", "derive_version"}))
        if "prices" in changed:
            db.execute("update model set looked_up = false")
        for name, value in changed.items():
            store_value(db, name, value)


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


def _store_kinds(db: Connection, kinds: Mapping[str, str]) -> None:
    db.execute("delete from action_kind")
    with db.cursor().copy("copy action_kind (action, pattern, kind, rank) from stdin") as copy:
        for action, kind in kinds.items():
            pattern = re.sub(r"[%_\\]", r"\\\g<0>", action).replace("*", "%") if "*" in action else None
            copy.write_row((action, pattern, kind, KINDS.index(kind)))
