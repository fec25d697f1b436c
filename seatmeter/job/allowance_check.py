"""Spares most runs the forecast, by remembering the last time that there was nothing to say about an account."""

from datetime import datetime, timedelta

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.reports.allowance.account import Account

_VALID_FOR = timedelta(hours=1)


def can_run_out(db: Connection, account: Account, now: datetime) -> bool:
    return _inputs(db, account, now) is not None


def needs_a_look(db: Connection, account: Account, now: datetime) -> bool:
    """True after an hour, a new figure on the meter, a change of settings, or more cost than could be spared."""
    inputs = _inputs(db, account, now)
    if inputs is None:
        return False
    last = db.execute("select * from allowance_check where account = %s", [account.name]).fetchone()
    if not (last and last.inputs == inputs and last.checked_at <= now < last.valid_until):
        return True
    return bool(abs(_cost_usd(db, account, last.window_start, now) - last.cost_usd) >= last.spare_usd)


def remember_all_quiet(
    db: Connection, account: Account, now: datetime, window_start: datetime, cost_usd: float, spare_usd: float
) -> None:
    db.execute("delete from allowance_check where account = %s", [account.name])
    db.execute(
        """insert into allowance_check (account, checked_at, valid_until, inputs, window_start, cost_usd, spare_usd)
        values (%s, %s, %s, %s, %s, %s, %s)""",
        [account.name, now, now + _VALID_FOR, _inputs(db, account, now), window_start, cost_usd, spare_usd],
    )


def _inputs(db: Connection, account: Account, now: datetime) -> str | None:
    """The account's settings and its latest readings, as text. None where it has neither a budget nor a reading."""
    if not account.has_meter:
        return repr(account) if account.budget_usd else None
    parameters = {"account": account.name, "typed_names": account.typed_names, "now": now}
    readings = db.execute(sql_file("allowance/latest_readings"), parameters).fetchall()
    return repr((account, readings)) if readings else None


def _cost_usd(db: Connection, account: Account, since: datetime, now: datetime) -> float:
    query = "select coalesce(sum(cost_usd), 0) as usd from allowance_spend(null, %s, %s, %s, '{}', %s)"
    return float(one(db, query, [account.counts_fast_mode, since, now, account.name]).usd)
