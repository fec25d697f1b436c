"""What became of the latest letters, for `status`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from seatmeter.db.database import Connection, sql_file
from seatmeter.delivery.channel import NOUNS


@dataclass(frozen=True)
class Delivery:
    """One letter at one address. `state` is waiting, sent, refused, dropped or unconfirmed."""

    kind: str
    key: str
    person: str
    subject: str
    message_id: str
    queued_at: datetime
    channel: str
    address: str
    state: str
    attempts: int
    attempted_at: datetime | None
    reason: str | None
    is_latest_week: bool

    @property
    def title(self) -> str:
        title = {"week": f"week of {self.key}", "correction": f"corrected {self.key}"}.get(self.kind, self.kind)
        return f"own {title}" if self.person else title


def recent_deliveries(db: Connection) -> list[Delivery]:
    return [Delivery(**row._asdict()) for row in db.execute(sql_file("delivery/recent_deliveries"))]


def delivery_problems(deliveries: Sequence[Delivery], channels: Collection[str]) -> list[str]:
    """What someone has to act on. `channels` names those that are still in the settings."""
    problems = []
    for delivery in deliveries:
        if delivery.channel not in channels or not delivery.reason:
            continue
        address, reason = delivery.address, delivery.reason.rstrip(".")
        noun = NOUNS[delivery.channel]
        if delivery.state == "waiting":
            problems.append(f"A {noun} is waiting: {reason}.")
        elif delivery.state == "refused" and delivery.is_latest_week:
            setting = f"people.{delivery.person}.mail" if delivery.person else "mail.to"
            problems.append(f"The {noun} to {address} was refused: {reason}. Check {setting}.")
        elif delivery.state == "unconfirmed" and delivery.is_latest_week:
            remedy = f"If it did not come, run `seatmeter report --send{' --seat SEAT' * bool(delivery.person)}`."
            problems.append(f"The server never confirmed the {noun} to {address}. {remedy}")
    return list(dict.fromkeys(problems))
