"""A laptop's side of pushing: it only adds rows to the inbox tables, which the hub admits later."""

from datetime import UTC, datetime

import msgspec

from seatmeter.db.database import Connection, one
from seatmeter.db.upgrade.schema import formats
from seatmeter.errors import Misuse
from seatmeter.etl.machines.attempt import Attempt
from seatmeter.etl.machines.sync import Destination


class NameRefused(Misuse):
    def __init__(self, machine: str, why: str) -> None:
        super().__init__(f"{machine}: {why}")
        self.machine = machine


def claim(db: Connection, machine: str, renamed_from: str | None) -> None:
    """Asks for the right to push under this name, unless this login has it already."""
    answer = one(db, "select own_push_refusal(%s, %s) as refusal, session_user as login", [machine, renamed_from])
    other_name = "Give this one another name, as [machines.NAME] in its settings"
    if answer.refusal == "hub":
        raise NameRefused(
            machine,
            f"the hub reads a machine of this name itself. {other_name}, or set `push = true` for "
            f"{machine} on the hub and sync there.",
        )
    if answer.refusal:
        raise NameRefused(
            machine,
            f"the login {answer.login} may not push for a machine of this name. {other_name}, or set "
            f'`push = true` and `login = "{answer.login}"` for {machine} on the hub and sync there.',
        )
    own = {row.machine for row in db.execute("select machine from own_machine where is_admitted")}
    if machine not in own or (renamed_from != machine and renamed_from in own):
        db.execute("insert into inbox_claim (machine, renamed_from) values (%s, %s)", [machine, renamed_from])


def take_over_name(db: Connection, machine: str) -> None:
    """Empties the hub's list of the old machine's folders, which the new one would otherwise miss at every sync."""
    _send_attempt(db, machine, Attempt(datetime.now(UTC), [], "a new machine has taken its name. Sync that one."))


def send_failure(db: Connection, error: Exception, at: datetime) -> None:
    """Sends only what kind of error it was, since its message can name a private folder."""
    machine = None
    if isinstance(error, NameRefused):
        cause, machine = "name", error.machine
    elif one(db, "select max(version_num) as format from alembic_version").format != formats()[-1]:
        cause = "format"
    else:
        cause = "settings" if isinstance(error, Misuse) else "other"
    db.execute("insert into inbox_failure (at, cause, machine) values (%s, %s, %s)", [at, cause, machine])


def _send_attempt(db: Connection, machine: str, attempt: Attempt) -> None:
    encoded = msgspec.json.encode(attempt).decode()
    db.execute("insert into inbox_attempt (machine, attempt) values (%s, %s::jsonb)", [machine, encoded])


INBOX = Destination("own_machine", "own_transcript_file", "inbox_", _send_attempt)
