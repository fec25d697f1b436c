"""The three warnings that an account's window can get: it will not last, it is nearly used, and it is used up."""

from collections.abc import Container
from datetime import UTC, datetime, timedelta, tzinfo
from functools import partial

from seatmeter.db.database import Connection
from seatmeter.job.warnings.own import DueWarning
from seatmeter.reports.allowance.account import Account
from seatmeter.reports.allowance.audit import prepare_audits
from seatmeter.reports.allowance.estimate.forecast import NEARLY_USED_PERCENT
from seatmeter.reports.allowance.estimate.standing import Standing, find_standing
from seatmeter.reports.allowance.letters import allowance_letter
from seatmeter.reports.allowance.sharing import own_allowance_letter


def window_warnings(
    db: Connection, account: Account, told: Container[str], now: datetime, zone: tzinfo
) -> list[DueWarning]:
    """At most one, since a letter says all there is to say about the window."""
    standing = find_standing(db, account, now, now, zone)
    untold = [key for key in _keys(db, standing, _kinds_that_hold(standing), now) if key not in told]
    if untold:
        [audit] = prepare_audits(db, [standing], now, zone)
        return [DueWarning(untold[0], allowance_letter(audit), partial(own_allowance_letter, audit))]
    return []


def _kinds_that_hold(standing: Standing) -> list[str]:
    """The gravest comes first."""
    ledger = standing.ledger
    # With no reset known, the window of an older reading may have ended long ago.
    is_recent = any(reading.at > standing.until - timedelta(1) for reading in ledger.window.readings)
    if ledger.used is None or not (standing.reset_known or is_recent):
        return []
    if ledger.ran_out_at():
        return ["used_up"]
    will_not_last = bool(standing.forecast and standing.forecast.clearly_short)
    return ["forecast"] * will_not_last + ["nearly_used"] * (ledger.used >= NEARLY_USED_PERCENT - 1e-6)


def _keys(db: Connection, standing: Standing, kinds: list[str], now: datetime) -> list[str]:
    """A key comes from the window's start, and is stored so that it stays the same if that start moves."""
    name, window = standing.account.name, standing.ledger.window
    query = (
        "select kind, key from allowance_warning where account = %s and due_at between %s and %s order by due_at desc"
    )
    keys = {row.kind: row.key for row in db.execute(query, [name, window.start, window.end])}
    new = [kind for kind in kinds if kind not in keys]
    for kind in new:
        # Warnings that fall due together share a key, and so go as one letter.
        keys[kind] = f"{name} {(window.start + timedelta(minutes=30)).astimezone(UTC):%Y-%m-%dT%H} {new[0]}"
        db.execute(
            "insert into allowance_warning (account, kind, due_at, key) values (%s, %s, %s, %s) on conflict do nothing",
            [name, kind, now, keys[kind]],
        )
    return [keys[kind] for kind in kinds]
