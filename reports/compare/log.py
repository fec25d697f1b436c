"""The team's log of what it changed."""

import unicodedata
from dataclasses import dataclass
from datetime import datetime

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.errors import Misuse
from seatmeter.reports.periods import Period

_LONGEST_TEXT = 200


@dataclass(frozen=True)
class Change:
    """With no seat, the change is to the whole team. One that was noticed, and not logged, has a name for its id."""

    id: int | str
    at: datetime
    text: str
    seat: str | None


def add_change(db: Connection, text: str, at: datetime, seat: str | None, logged_at: datetime | None = None) -> int:
    """Returns the change's id. Logging the same change again adds nothing."""
    change = {"at": at, "text": _one_line(text), "seat": seat, "logged_at": logged_at or at}
    return int(one(db, sql_file("reports/add_change"), change).id)


def remove_change(db: Connection, id: int) -> Change:
    change = find_change(db, id, "ID")
    db.execute("delete from change where id = %s", [id])
    return change


def find_change(db: Connection, id: int, option: str) -> Change:
    row = db.execute("select id, at, text, seat from change where id = %s", [id]).fetchone()
    if row is None:
        raise Misuse(f"{option}: there is no change {id}. `seatmeter change list` shows them.")
    return Change(**row._asdict())


def all_changes(db: Connection) -> list[Change]:
    return [Change(**row._asdict()) for row in db.execute("select id, at, text, seat from change order by at, id")]


def changes_between(db: Connection, period: Period) -> list[Change]:
    rows = db.execute(
        "select id, at, text, seat from change where at >= %s and at < %s order by at, id",
        [period.start, period.end],
    )
    return [Change(**row._asdict()) for row in rows]


def _one_line(text: str) -> str:
    """The text goes into terminals and mail headers, where a control character would do more than show."""
    shown = (" " if _is_control(character) else character for character in text)
    line = " ".join("".join(shown).split())
    if not line:
        raise Misuse('TEXT: it is empty. Say what changed, such as "coordinator starts fresh each batch".')
    if len(line) > _LONGEST_TEXT:
        raise Misuse(f"TEXT: it has {len(line):,} characters. Say it in at most {_LONGEST_TEXT}.")
    return line


def _is_control(character: str) -> bool:
    turns_text = unicodedata.bidirectional(character) in ("LRO", "RLO", "LRE", "RLE", "LRI", "RLI", "FSI")
    return turns_text or unicodedata.category(character) in ("Cc", "Cs")
