"""Mails last month's statement to whoever pays, once."""

from datetime import timedelta

from seatmeter.db.database import store_value, stored_value
from seatmeter.delivery.outbox import LetterKind, Outbox, find_letter
from seatmeter.etl.refresh import snapshot
from seatmeter.installation import Installation
from seatmeter.reports.costs.coverage import unseen
from seatmeter.reports.periods import last_complete_month, month_key
from seatmeter.reports.statement.figures import read_statement
from seatmeter.reports.statement.output import statement_letter, write_statement

# Stands for a person's name in the outbox, which keeps the statement from the team's addresses.
PAYER = "mail.statement_to"
# On the first of the month it goes in the morning, or by the evening if a laptop has not yet reported.
_EARLIEST, _LATEST = timedelta(hours=8), timedelta(hours=17)
# The last day on which the month turned out to have nothing in it. Late work can still fill it, so each day tries once.
_EMPTY_ON = "statement_empty_on"


def queue_statement_if_due(installation: Installation, outbox: Outbox) -> None:
    db, now, zone = installation.db, installation.now, installation.zone
    month, today = last_complete_month(now, zone), now.astimezone(zone).date().isoformat()
    key = f"statement {month_key(month, zone)}"
    if now < month.end + _EARLIEST or find_letter(db, LetterKind.notice, key, PAYER):
        return
    if stored_value(db, _EMPTY_ON) == today:
        return
    if now < month.end + _LATEST and any(gap.is_only_away for gap in unseen(db, month, now, zone)):
        return
    with snapshot(installation):
        statement = read_statement(db, month, now, zone)
    if statement.entries:
        page = write_statement(statement, installation.home.reports / "statements" / statement.name)
        outbox.queue(LetterKind.notice, key, statement_letter(statement, page))
    else:
        store_value(db, _EMPTY_ON, today)
