"""Checks the names that a user filters by, so that a misspelt one is never taken for a quiet week."""

from collections.abc import Sequence
from datetime import tzinfo
from difflib import get_close_matches
from typing import LiteralString

from seatmeter.db.database import Connection, sql_file
from seatmeter.errors import Misuse
from seatmeter.reports.costs.scope import FILTERS, Scope
from seatmeter.reports.layout import words
from seatmeter.reports.periods import moment_label

_NAMES: dict[str, LiteralString] = {
    "seat": "select seat as name from daily_tokens",
    "machine": "select machine as name from machine union all select machine from daily_tokens",
    "repository": "select repository as name from project_repository union all select 'unknown'",
    "branch": "select branch as name from daily_tokens",
    "agent-type": "select agent_type as name from daily_tokens",
}


def require_one_of(option: str, name: str | None, known: Sequence[str]) -> None:
    if name is None or name in known:
        return
    guess = "".join(f"Did you mean {close!r}? " for close in get_close_matches(name, known, 1))
    remedy = f"{guess}Choose from: {words.listed(known, 12)}." if known else "Run `seatmeter sync` first."
    raise Misuse(f"--{option}: there is no {option.replace('-', ' ')} {name!r}. {remedy}")


def require_stored(db: Connection, option: str, name: str | None) -> None:
    names = f"({_NAMES[option]}) as names"
    if name is not None and not db.execute(f"select from {names} where name = %s limit 1", [name]).rowcount:
        known = db.execute(f"select distinct name from {names} where name is not null order by name")
        require_one_of(option, name, [row.name for row in known])


def require_scope(db: Connection, scope: Scope) -> None:
    for option in ("seat", "machine", "repository", "branch"):
        require_stored(db, option, getattr(scope, option))


def context_keys(db: Connection, prefix: str | None) -> list[int] | None:
    """The contexts whose id, or whose subagent's id, starts like this. A whole id names only its own."""
    if prefix is None:
        return None
    session, _, agent = prefix.partition("/")
    found = db.execute(
        sql_file("lookup/contexts_by_prefix"), {"session": session, "agent": agent, "prefix": prefix}
    ).fetchall()
    if not found:
        raise Misuse(f"--context: no context starts with {prefix!r}. `seatmeter usage --by context` lists them.")
    return [row.context_key for row in found if row.context == prefix] or [row.context_key for row in found]


def nothing_found(scope: Scope, zone: tzinfo) -> str:
    """Spells the times out, since they may have been typed in words."""
    ends = [("from", scope.since), ("up to", scope.until)]
    said = [f" {word} {moment_label(end, zone)}, {end.astimezone(zone).year}" for word, end in ends if end]
    said += [" that match the filters"] if any(getattr(scope, name) for name in FILTERS) else []
    return f"No steps are stored{''.join(said)}. `seatmeter sync` loads what is new."
