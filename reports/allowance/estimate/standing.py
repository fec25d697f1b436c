"""Where an account stands in one window: its ledger, those of the windows before, and the forecast."""

from dataclasses import dataclass
from datetime import datetime, time, tzinfo

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.account import Account
from seatmeter.reports.allowance.estimate.fit import Fit, pooled
from seatmeter.reports.allowance.estimate.forecast import Forecast, forecast
from seatmeter.reports.allowance.estimate.ledger import Ledger, budget_ledger, meter_ledger
from seatmeter.reports.allowance.estimate.readings import load_readings, nearest_reset, new_readings
from seatmeter.reports.allowance.estimate.spend import load_spend
from seatmeter.reports.allowance.estimate.windows import WEEK, Window, carries_reset, lay_out, split_at_early_resets

_EARLIER_WINDOWS = 4


@dataclass(frozen=True)
class Standing:
    account: Account
    until: datetime
    reset_known: bool
    ledger: Ledger
    earlier: list[Ledger]
    forecast: Forecast | None

    @property
    def earlier_fit(self) -> Fit | None:
        fits = [ledger.own for ledger in self.earlier if ledger.own]
        return pooled(fits) if fits else None


def find_windows(db: Connection, account: Account, moment: datetime, now: datetime, zone: tzinfo) -> list[Window]:
    """The window that holds `moment`, last, and a few before it. The list is empty if the reset is not known."""
    since = moment - _EARLIER_WINDOWS * WEEK
    if account.budget_usd is not None:
        return lay_out([], account.reset or (0, time()), since, moment, zone)
    if account.paid_by_key:
        return lay_out([], account.reset, since, moment, zone)
    readings = load_readings(db, account, since - 2 * WEEK, min(moment + 2 * WEEK, now))
    if not account.reset and not any(map(carries_reset, readings)):
        readings = nearest_reset(db, account, moment, now) + readings
    return lay_out(readings, account.reset, since, moment, zone)


def find_standing(
    db: Connection, account: Account, windows: list[Window], moment: datetime, now: datetime, zone: tzinfo
) -> Standing:
    """As known at `now`. With no windows, the seven days up to `moment` stand in for one."""
    reset_known = bool(windows)
    if not reset_known:
        readings = new_readings(load_readings(db, account, moment - WEEK, moment))
        windows = [Window(moment - WEEK, moment, readings, exact_start=False)]
    moments = [edge for w in windows for edge in (w.start, min(w.end, now), *(r.at for r in w.readings))]
    spend = load_spend(db, account, moments)
    ledgers: list[Ledger] = []
    fit = None
    for window in (part for whole in windows for part in split_at_early_resets(whole, spend)):
        if window.start > moment:
            break
        if account.budget_usd is not None:
            ledgers.append(budget_ledger(window, spend, min(window.end, now), account.budget_usd))
        else:
            ledgers.append(meter_ledger(window, spend, min(window.end, now), fit))
            fit = ledgers[-1].fit
    *earlier, ledger = ledgers
    ahead = forecast(ledger, earlier, now, zone) if reset_known else None
    return Standing(account, min(ledger.window.end, now), reset_known, ledger, earlier, ahead)
