"""Spares most runs the forecast, by remembering the last time that there was nothing to say about an account."""

from datetime import datetime, timedelta

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.reports.allowance.account import Account

_WHILE_AT_WORK = timedelta(hours=1)


def can_run_out(db: Connection, account: Account, now: datetime) -> bool:
    return _inputs(db, account, now) is not None


def needs_a_look(db: Connection, account: Account, now: datetime) -> bool:
    """True after a new figure on the meter, a change of settings, an hour with work, or more cost than was spare."""
    inputs = _inputs(db, account, now)
    if inputs is None:
        return False
    last = db.execute("select * from allowance_check where account = %s", [account.name]).fetchone()
    if last is None or last.inputs != inputs or last.checked_at > now:
        return True
    query = "select coalesce(sum(cost_usd), 0) as usd from allowance_spend(null, %s, %s, %s, '{}', %s)"
    new_usd = abs(one(db, query, [account.counts_fast_mode, last.window_start, now, account.name]).usd - last.cost_usd)
    return bool(new_usd >= last.spare_usd or (new_usd > 1e-6 and now >= last.checked_at + _WHILE_AT_WORK))


def remember_all_quiet(
    db: Connection, account: Account, now: datetime, window_start: datetime, cost_usd: float, spare_usd: float
) -> None:
    inputs = _inputs(db, account, now)
    db.execute("delete from allowance_check where account = %s", [account.name])
    db.execute(
        """insert into allowance_check (account, checked_at, inputs, window_start, cost_usd, spare_usd)
        values (%s, %s, %s, %s, %s, %s)""",
        [account.name, now, inputs, window_start, cost_usd, spare_usd],
    )


def _inputs(db: Connection, account: Account, now: datetime) -> str | None:
    """The account's settings and its latest readings, as text. None where it has neither a budget nor a reading."""
    if not account.has_meter:
        return repr(account) if account.budget_usd else None
    parameters = {"account": account.name, "typed_names": account.typed_names, "now": now}
    readings = db.execute(sql_file("allowance/latest_readings"), parameters).fetchall()
    return repr((account, readings)) if readings else None
