"""Holds each letter until every address of every channel has it. One process works on it at a time."""

import enum
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from psycopg import Cursor

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.delivery.channel import Channel, Parcel, SendResult, pack
from seatmeter.delivery.mail.channel import MailChannel
from seatmeter.delivery.receipts import Receipt, Receipts
from seatmeter.letter import Envelope, Letter, new_message_id

# An attempt that the server did not confirm may have delivered a copy. These are the pauses before the next ones.
_PAUSES = (timedelta(hours=1), timedelta(hours=6))


class LetterKind(enum.StrEnum):
    """The key of a week, and of its correction, is the week's Monday."""

    week = "week"
    correction = "correction"
    warning = "warning"
    notice = "notice"


class LetterBasis(NamedTuple):
    """What a week's letter was based on: how many steps, and whether no more data was expected."""

    steps: int | None = None
    complete: bool = True


class StoredLetter(NamedTuple):
    id: int
    message_id: str
    basis: LetterBasis
    premature: bool
    reached_someone: bool


class SendAttempt(NamedTuple):
    kind: LetterKind
    subject: str
    channel: str
    result: SendResult


def find_letter(db: Connection, kind: LetterKind, key: str, person: str = "") -> StoredLetter | None:
    row = _query(db, "find_letter", kind=kind.value, key=key, person=person).fetchone()
    return row and StoredLetter(
        row.id, row.message_id, LetterBasis(row.steps, row.complete), row.premature, row.reached_someone
    )


@dataclass(frozen=True)
class Outbox:
    """`now` is in the team's zone, which a mail's Date shows.

    It holds either the team's letters or those of one `person`, so that neither can go to the other's addresses.
    """

    db: Connection
    channels: Sequence[Channel]
    envelope: Envelope | None
    receipts: Receipts
    now: datetime
    people: Mapping[str, MailChannel] = field(default_factory=dict)
    person: str = ""

    @property
    def personal(self) -> list["Outbox"]:
        """Each person's outbox."""
        return [self.of_person(name, mail) for name, mail in self.people.items()]

    def of_person(self, name: str, mail: MailChannel) -> "Outbox":
        return replace(self, channels=[mail], envelope=mail.envelope, people={}, person=name)

    def queue(self, kind: LetterKind, key: str, letter: Letter, basis: LetterBasis | None = None) -> None:
        """Takes a key once. Until the letter has reached someone, a newer text replaces the older."""
        basis = basis or LetterBasis()
        with self.db.transaction():
            stored = find_letter(self.db, kind, key, self.person)
            if stored and stored.premature:
                stored = self._replace_premature(stored, key, basis)
            if stored and stored.reached_someone:
                return self._follow_settings(stored.id)
            message_id = stored.message_id if stored else new_message_id(self.envelope)
            parcel = pack(letter, self.envelope, self.now, message_id)
            columns = {**vars(parcel), **basis._asdict(), "lines": list(parcel.lines), "message_id": message_id}
            [row] = _query(
                self.db, "store_letter", kind=kind.value, key=key, person=self.person, now=self.now, **columns
            )
            self._follow_settings(row.id)

    def deliver_week(self, last_monday: date) -> Iterator[SendAttempt]:
        """Sends the latest week's letter, even if it was dropped before. Other weeks' letters are dropped."""
        current = _query(self.db, "current_week", monday=last_monday.isoformat(), person=self.person).fetchone()
        _query(self.db, "drop_other_weeks", id=current and current.id, person=self.person)
        if current:
            yield from self._deliver(current.id)
        for own in self.personal:
            yield from own.deliver_week(last_monday)

    def deliver_others(self) -> Iterator[SendAttempt]:
        kinds = [LetterKind.warning.value, LetterKind.notice.value]
        for row in _query(self.db, "waiting_letters", kinds=kinds, person=self.person):
            yield from self._deliver(row.id)
        for own in self.personal:
            yield from own.deliver_others()

    def drop_other_people(self, people: Collection[str]) -> None:
        _query(self.db, "drop_other_people", people=list(people))

    def settled_warnings(self) -> set[str]:
        return {row.key for row in _query(self.db, "settled_warnings", now=self.now)}

    def drop_other_warnings(self, keys: Collection[str]) -> None:
        _query(self.db, "drop_other_warnings", keys=list(keys))

    def _replace_premature(self, stored: StoredLetter, key: str, basis: LetterBasis) -> StoredLetter | None:
        """A letter that went too early counts as the week's only if it was based on the same steps."""
        if stored.basis == basis:
            self.db.execute("update outbox set premature = false where id = %s", [stored.id])
            stored = stored._replace(premature=False)
        delete = "delete from outbox where key = %s and person = %s and premature returning message_id"
        for row in self.db.execute(delete, [key, self.person]).fetchall():
            self.receipts.forget(row.message_id)
        return None if stored.premature else stored

    def _follow_settings(self, letter_id: int) -> None:
        for channel in self.channels:
            _query(self.db, "follow_settings", id=letter_id, channel=channel.name, addresses=list(channel.addresses))

    def _deliver(self, letter_id: int) -> Iterator[SendAttempt]:
        self._follow_settings(letter_id)
        for channel in self.channels:
            if waiting := _query(self.db, "waiting_addresses", id=letter_id, channel=channel.name).fetchall():
                letter = one(self.db, "select * from outbox where id = %s", [letter_id])
                result = self._send(letter, channel, self._without_receipt(letter, waiting))
                yield SendAttempt(LetterKind(letter.kind), letter.subject, channel.name, result)

    def _without_receipt(self, letter: Any, waiting: list[Any]) -> list[Any]:
        """Marks each address that has a receipt as sent, and returns the rest.

        A restored database does not know what was sent after its backup, but the receipts do.
        """
        receipts = self.receipts.of(letter.kind, letter.key, self.person)
        for row in waiting:
            if receipt := receipts.get(row.address.lower()):
                update = "update outbox set message_id = %s, steps = %s, complete = %s where id = %s"
                self.db.execute(update, [receipt.message_id, receipt.steps, receipt.complete, letter.id])
                self._record(letter.id, "sent", {row.address: None}, receipt.sent_at)
        return [row for row in waiting if row.address.lower() not in receipts]

    def _send(self, letter: Any, channel: Channel, waiting: list[Any]) -> SendResult:
        paused = {row.address for row in waiting if self._is_paused(row)}
        due = [row.address for row in waiting if row.address not in paused]
        result = channel.send(Parcel(letter.subject, letter.lines, letter.message), due)
        last_tries = {row.address for row in waiting if row.unconfirmed_attempts >= len(_PAUSES)}
        given_up = [address for address in result.unconfirmed if address in last_tries]
        if done := [*result.accepted, *given_up]:
            what = letter.kind, letter.key, letter.message_id, letter.steps, letter.complete
            self.receipts.add(Receipt(*what, address, self.now, self.person) for address in done)
        with self.db.transaction():
            self._record(letter.id, "sent", dict.fromkeys(result.accepted), self.now)
            self._record(letter.id, "refused", result.refused, self.now)
            self._record(letter.id, "waiting", result.deferred, self.now)
            for address, reason in result.unconfirmed.items():
                state = "unconfirmed" if address in given_up else "waiting"
                self._record(letter.id, state, {address: reason}, self.now, unconfirmed=True)
        result.unconfirmed |= dict.fromkeys(paused, "the server did not answer earlier, so the next copy waits.")
        return result

    def _is_paused(self, row: Any) -> bool:
        # A wrong clock can date an attempt far in the future, and that must not pause the next one until then.
        tries: int = row.unconfirmed_attempts
        return tries > 0 and bool(abs(self.now - row.attempted_at) < _PAUSES[tries - 1])

    def _record(
        self, letter_id: int, state: str, reasons: Mapping[str, str | None], at: datetime, unconfirmed: bool = False
    ) -> None:
        for address, reason in reasons.items():
            columns = {"state": state, "reason": reason, "at": at, "unconfirmed": int(unconfirmed)}
            _query(self.db, "record_attempt", id=letter_id, address=address, **columns)


def _query(db: Connection, name: str, **parameters: Any) -> Cursor[Any]:
    return db.execute(sql_file(f"delivery/{name}"), parameters)
