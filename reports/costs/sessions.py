"""Sessions as a person recognises them: who worked on what and when, and the command that resumes it."""

import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, tzinfo

from seatmeter.client import Client
from seatmeter.db.database import Connection, sql_file, stream
from seatmeter.reports.costs.clients import read_clients
from seatmeter.reports.costs.scope import Scope, is_whole_days
from seatmeter.reports.periods import Period, weekday_label

# An id of any other shape could be taken for an option.
_SESSION_ID = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)


@dataclass(frozen=True)
class SessionCost:
    """A session's calls in a period, its subagents' included. Its branch is the one on which it spent the most."""

    session_id: str
    seat: str
    machine: str
    runtime: str
    project: str
    repository: str
    branch: str
    pull_request: str | None
    started_at: datetime
    ended_at: datetime
    steps: int
    unpriced_steps: int
    cost_usd: float
    largest_context_tokens: int
    resume_command: str | None

    @property
    def work(self) -> str:
        """shop#412, or else shop fix/cart, or else shop."""
        if self.pull_request:
            return self.pull_request.rpartition("/")[2]
        return " ".join(name for name in (self.repository, self.branch) if name != "unknown") or "an unknown folder"

    def label(self, zone: tzinfo) -> str:
        """builder on shop#412, Tue Dec 15."""
        return f"{self.seat} on {self.work}, {weekday_label(self.started_at.astimezone(zone))}"


def resume_command(client: Client, session_id: str, project: str) -> str | None:
    """To be run on the session's machine. A client looks for a session in the folder where it began."""
    # A laptop's part of another machine's session is stored as SESSION@LOGIN.
    session_id = session_id.partition("@")[0]
    if not client.resume_command or not _SESSION_ID.fullmatch(session_id):
        return None
    resume = f"{client.resume_command} {session_id}"
    has_posix_folder = project.startswith("/") and project.isprintable()
    return f"cd {shlex.quote(project)} && {resume}" if has_posix_folder else resume


@contextmanager
def sessions_in(
    db: Connection,
    scope: Scope,
    limit: int | None = None,
    ids: list[str] | None = None,
    seats: Collection[str] | None = None,
) -> Iterator[Iterator[SessionCost]]:
    """The dearest first. Several seats can work in one session, and with `seats` only the part of those counts."""
    parameters = scope.parameters | {"limit": limit, "sessions": ids, "seats": None if seats is None else list(seats)}
    if limit and ids is None and is_whole_days(db, scope):
        found = db.execute(sql_file("reports/dearest_session_ids"), parameters)
        parameters["sessions"] = [row.session_id for row in found]
    clients = read_clients(db)
    with stream(db, sql_file("reports/dearest_sessions"), parameters) as rows:
        yield (
            SessionCost(
                **row._asdict(), resume_command=resume_command(clients[row.runtime], row.session_id, row.project)
            )
            for row in rows
        )


def dearest_sessions(
    db: Connection, period: Period, limit: int, seats: Collection[str] | None = None
) -> list[SessionCost]:
    with sessions_in(db, Scope.of(period), limit, seats=seats) as sessions:
        return list(sessions)


def sessions_of(db: Connection, period: Period, context_keys: Collection[int]) -> dict[int, SessionCost]:
    """The session of each of these contexts, if it has a call in the period. Only those contexts' seats count."""
    query = "select context_key, session_id, seat from context where context_key = any(%s::bigint[])"
    rows = db.execute(query, [list(context_keys)]).fetchall()
    session_of = {row.context_key: row.session_id for row in rows}
    with sessions_in(db, Scope.of(period), ids=list(session_of.values()), seats={row.seat for row in rows}) as sessions:
        by_id = {session.session_id: session for session in sessions}
    return {key: by_id[session_id] for key, session_id in session_of.items() if session_id in by_id}
