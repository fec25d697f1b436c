"""Holds each mail until the server has taken it, address by address. One process works on it at a time."""

import enum
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from email.utils import make_msgid

from seatmeter.db.database import Connection, one
from seatmeter.delivery.smtp import SendResult, Server, send


class Kind(enum.StrEnum):
    week = "week"
    warning = "warning"


@dataclass(frozen=True)
class Route:
    """`sender` and `recipients` are bare addresses, as the server takes them."""

    server: Server
    sender: str
    recipients: list[str]


def queue(
    db: Connection,
    kind: Kind,
    key: str,
    subject: str,
    compose: Callable[[str], bytes],
    route: Route,
    now: datetime,
) -> None:
    """Takes a key once. Until a server has answered for some address, a newer text replaces the older.

    `compose` is given the Message-ID, which never changes.
    """
    with db.transaction():
        held = db.execute(
            """select message_id, exists (
                select from delivery where outbox_id = id and state in ('sent', 'refused')
            ) as answered
            from outbox where (kind, key) = (%s, %s)""",
            [kind.value, key],
        ).fetchone()
        if held and held.answered:
            return
        domain = route.sender.rpartition("@")[2]
        message_id = held.message_id if held else make_msgid(domain=domain if domain.isascii() else "seatmeter")
        mail = one(
            db,
            """insert into outbox (kind, key, message_id, subject, queued_at, addressed, message)
            values (%s, %s, %s, %s, %s, %s, %s)
            on conflict (kind, key) do update set
                subject = excluded.subject, addressed = excluded.addressed, message = excluded.message
            returning id""",
            [kind.value, key, message_id, subject, now, _addressed(route), compose(message_id)],
        )
        _wait_for(db, mail.id, route.recipients)


def drop_others(db: Connection, kind: Kind, keys: Collection[str], reason: str) -> None:
    """Gives up on every waiting mail of this kind but those."""
    db.execute(
        """update delivery set state = 'dropped', reason = %s
        where state = 'waiting'
            and outbox_id in (select id from outbox where kind = %s and key <> all(%s))""",
        [reason, kind.value, list(keys)],
    )


def deliver(db: Connection, kind: Kind, route: Route, now: datetime) -> Iterator[tuple[str, SendResult]]:
    """Tries each waiting mail once, and yields its subject with what became of it."""
    _follow_recipients(db, kind, route.recipients)
    waiting = db.execute(
        """select id, subject, addressed, message, array_agg(address order by address) as addresses
        from outbox join delivery on outbox_id = id
        where kind = %s and state = 'waiting'
        group by id order by id""",
        [kind.value],
    ).fetchall()
    for mail in waiting:
        message = mail.message if mail.addressed == _addressed(route) else _readdress(mail.message, route)
        outcome = send(route.server, route.sender, mail.addresses, message)
        _record(db, mail.id, outcome, now)
        yield mail.subject, outcome


def _addressed(route: Route) -> list[str]:
    return [route.sender, *route.recipients]


def _wait_for(db: Connection, mail_id: int, addresses: Sequence[str]) -> None:
    db.execute(
        """insert into delivery as d (outbox_id, address) select %s, unnest(%s::text[])
        on conflict (outbox_id, lower(address)) do update set state = 'waiting', reason = null
        where d.state = 'dropped'""",
        [mail_id, list(addresses)],
    )


def _follow_recipients(db: Connection, kind: Kind, recipients: Sequence[str]) -> None:
    """A mail that has not reached everybody follows mail.to, so that a corrected address still gets it."""
    unfinished = db.execute(
        """select distinct id from outbox join delivery on outbox_id = id
        where kind = %(kind)s and (
            state = 'waiting'
            or state = 'refused' and kind = 'week' and key = (select max(key) from outbox where kind = 'week')
        )""",
        {"kind": kind.value},
    ).fetchall()
    for mail in unfinished:
        with db.transaction():
            db.execute(
                """update delivery set state = 'dropped', reason = 'no longer in mail.to'
                where outbox_id = %s and state in ('waiting', 'refused')
                    and lower(address) not in (select lower(unnest(%s::text[])))""",
                [mail.id, list(recipients)],
            )
            _wait_for(db, mail.id, recipients)


def _readdress(message: bytes, route: Route) -> bytes:
    """Servers refuse a From that is not the login's, so a corrected one has to reach the header too."""
    from email import message_from_bytes, policy

    is_ascii = "".join(_addressed(route)).isascii()
    parsed = message_from_bytes(message, policy=policy.SMTP if is_ascii else policy.SMTPUTF8)
    parsed.replace_header("From", route.sender)
    parsed.replace_header("To", ", ".join(route.recipients))
    return parsed.as_bytes()


def _record(db: Connection, mail_id: int, outcome: SendResult, now: datetime) -> None:
    answers: dict[str, Mapping[str, str | None]] = {
        "sent": dict.fromkeys(outcome.accepted),
        "refused": outcome.refused,
        "waiting": outcome.deferred,
    }
    with db.transaction(), db.cursor() as cursor:
        cursor.executemany(
            """update delivery set state = %s, reason = %s, attempted_at = %s, attempts = attempts + 1
            where (outbox_id, address) = (%s, %s)""",
            [
                (state, reason, now, mail_id, address)
                for state, reasons in answers.items()
                for address, reason in reasons.items()
            ],
        )
