"""The one warning that a window gets, when the allowance will clearly not last."""

from collections.abc import Container
from datetime import UTC, datetime
from itertools import pairwise
from typing import TYPE_CHECKING

from seatmeter.db.database import one
from seatmeter.job.accounts import team_accounts
from seatmeter.job.session import Session
from seatmeter.reports.allowance.account import Account
from seatmeter.reports.allowance.audit import prepare_audit
from seatmeter.reports.allowance.standing import Standing, find_standing, find_windows
from seatmeter.reports.allowance.windows import Window

if TYPE_CHECKING:
    from seatmeter.letter import Letter


def due_warnings(session: Session, told: Container[str] = ()) -> list[tuple[str, "Letter"]]:
    """Each with a key that stays the same for as long as the account's window does."""
    if session.settings.mail and not session.settings.mail.allowance_warning:
        return []
    accounts = team_accounts(session)
    with session.snapshot() as db:
        short = [standing for account in accounts if (standing := _running_short(session, account))]
        audits = [prepare_audit(db, standing, session.zone, len(accounts) > 1) for standing in short]
    due = []
    for audit in audits:
        from seatmeter.reports.layout.mail import letter

        due_at = _first_due(session, audit.account, audit.ledger.window)
        if due_at is None:
            due_at = session.now
            session.db.execute(
                "insert into allowance_warning values (%s, %s) on conflict do nothing",
                [audit.account, due_at],
            )
        mail = letter(audit.says.warning, "allowance/templates/warning", audit=audit, zone=session.zone)
        due.append((_key(audit.account, due_at), mail))
    return [(key, letter) for key, letter in due if key not in told]


def _running_short(session: Session, account: Account) -> Standing | None:
    """Reads as few steps as it can: none, then this window's, and earlier ones only in a close case."""
    db, now, zone = session.db, session.now, session.zone
    windows = find_windows(db, account, now, now, zone)
    if not (account.budget_usd or any(window.readings for window in windows)):
        return None
    if _was_sent(session, account, windows[-1]):
        return None
    if account.budget_usd or windows[-1].readings:
        alone = find_standing(db, account, windows[-1:], now, now, zone)
        if alone.ledger.fit and alone.forecast and not alone.forecast.earliest:
            return None
    standing = find_standing(db, account, windows, now, now, zone)
    return standing if standing.clearly_short else None


def _was_sent(session: Session, account: Account, window: Window) -> bool:
    # A fall of the meter may be an early reset, and so a new window.
    if any(after.percent < before.percent for before, after in pairwise(window.readings)):
        return False
    due_at = _first_due(session, account.name, window)
    query = """select bool_or(state = 'sent') and not bool_or(state = 'waiting') as done
        from outbox join delivery on outbox_id = id
        where kind = 'warning' and key = %s"""
    return bool(due_at and one(session.db, query, [_key(account.name, due_at)]).done)


def _first_due(session: Session, account: str, window: Window) -> datetime | None:
    query = "select min(due_at) from allowance_warning where account = %s and due_at >= %s and due_at < %s"
    first: datetime | None = one(session.db, query, [account, window.start, window.end]).min
    return first


def _key(account: str, due_at: datetime) -> str:
    return f"{account} {due_at.astimezone(UTC):%Y-%m-%dT%H:%M}"
