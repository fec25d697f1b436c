"""Keeps the machine table: who is expected to report, and how each one's last sync ended."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from seatmeter.db.database import Connection
from seatmeter.errors import Misuse

_MOST_NAMED = 100


class Member(NamedTuple):
    machine: str
    account: str | None
    pushes: bool
    retired: bool


def enrol(db: Connection, members: Sequence[Member]) -> None:
    """Follows the hub's settings. Of the machines that they omit, only those that push are still expected."""
    members = sorted(members)
    db.execute(
        """insert into machine as m (machine, account, pushes, retired)
        select * from unnest(%s::text[], %s::text[], %s::boolean[], %s::boolean[])
        on conflict (machine) do update
        set (account, pushes, retired) = (excluded.account, excluded.pushes, excluded.retired)
        where (m.account, m.pushes, m.retired)
            is distinct from (excluded.account, excluded.pushes, excluded.retired)""",
        [list(column) for column in zip(*members, strict=True)],
    )
    # A machine that is gone keeps its account, since its history was charged to it.
    db.execute(
        """update machine
        set retired = not pushes or attempted_at is null, account = case when not pushes then account end
        where machine <> all(%s)""",
        [[member.machine for member in members]],
    )


def enrol_pushers(db: Connection, names: Sequence[str]) -> None:
    for name in names:
        # Under one name, either machine's sync would hide the other's silence.
        if not db.execute(
            """insert into machine as m (machine, pushes) values (%s, true)
            on conflict (machine) do update set pushes = true where m.pushes or m.retired""",
            [name],
        ).rowcount:
            raise Misuse(
                f"{name}: the hub reads a machine of this name itself. Give this one another name, as "
                f"[machines.NAME] in its settings, or set `push = true` for {name} on the hub and sync there."
            )


def record_attempt(db: Connection, machine: str, now: datetime, error: str | None, unreadable: Sequence[str]) -> None:
    db.execute(
        """insert into machine as m (machine, attempted_at, synced_at, error, unreadable)
        values (%s, %s, %s, %s, %s)
        on conflict (machine) do update set
            attempted_at = excluded.attempted_at,
            synced_at = greatest(m.synced_at, excluded.synced_at),
            error = excluded.error,
            unreadable = excluded.unreadable""",
        [machine, now, None if error else now, error, sorted(unreadable)[:_MOST_NAMED]],
    )
