"""Mails last month's statement to whoever pays, once."""

from dataclasses import replace
from datetime import timedelta

from seatmeter.delivery.mail.channel import MailChannel
from seatmeter.delivery.outbox import LetterKind, Outbox, find_letter
from seatmeter.etl.refresh import snapshot
from seatmeter.installation import Installation
from seatmeter.reports.costs.coverage import unseen
from seatmeter.reports.periods import last_complete_month
from seatmeter.reports.statement.figures import read_statement
from seatmeter.reports.statement.output import statement_letter, write_statement

# Stands for a person's name in the outbox, which keeps the statement from the team's addresses.
PAYER = "mail.statement_to"
# On the first of the month it goes in the morning, or by the evening if a laptop has not yet reported.
_EARLIEST, _LATEST = timedelta(hours=8), timedelta(hours=17)


def payers_outbox(outbox: Outbox, mail: MailChannel) -> Outbox:
    return replace(outbox, channels=[mail], envelope=mail.envelope, people={}, person=PAYER)


def queue_statement_if_due(installation: Installation, outbox: Outbox) -> None:
    now, zone = installation.now, installation.zone
    month = last_complete_month(now, zone)
    name = f"{month.start.astimezone(zone):%Y-%m}"
    if now < month.end + _EARLIEST or find_letter(installation.db, LetterKind.notice, f"statement {name}", PAYER):
        return
    if now < month.end + _LATEST and any(gap.is_only_away for gap in unseen(installation.db, month, now, zone)):
        return
    with snapshot(installation) as db:
        statement = read_statement(db, month, now, zone)
    if statement.entries:
        page = write_statement(statement, installation.home.reports / "statements" / name)
        outbox.queue(LetterKind.notice, f"statement {name}", statement_letter(statement, page))
