"""A laptop's side of pushing: it only adds rows to the inbox tables, which the hub admits later."""

import msgspec

from seatmeter.db.database import Connection, one
from seatmeter.errors import Misuse
from seatmeter.etl.attempt import Attempt
from seatmeter.etl.sync import Destination


def claim(db: Connection, machine: str, renamed_from: str | None) -> None:
    """Asks for the right to push under this name, unless this login has it already."""
    answer = one(db, "select own_push_refusal(%s, %s) as refusal, session_user as login", [machine, renamed_from])
    other_name = "Give this one another name, as [machines.NAME] in its settings"
    if answer.refusal == "hub":
        raise Misuse(
            f"{machine}: the hub reads a machine of this name itself. {other_name}, or set `push = true` for "
            f"{machine} on the hub and sync there."
        )
    if answer.refusal:
        raise Misuse(
            f"{machine}: the login {answer.login} may not push for a machine of this name. {other_name}, or set "
            f'`push = true` and `login = "{answer.login}"` for {machine} on the hub and sync there.'
        )
    own = {row.machine for row in db.execute("select machine from own_machine where is_admitted")}
    if machine not in own or (renamed_from != machine and renamed_from in own):
        db.execute("insert into inbox_claim (machine, renamed_from) values (%s, %s)", [machine, renamed_from])


def _send_attempt(db: Connection, machine: str, attempt: Attempt) -> None:
    encoded = msgspec.json.encode(attempt).decode()
    db.execute("insert into inbox_attempt (machine, attempt) values (%s, %s::jsonb)", [machine, encoded])


INBOX = Destination("own_machine", "own_transcript_file", "inbox_", _send_attempt)
