"""Where an account stands in one window: its ledger, those of the windows before, and the forecast."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta, tzinfo

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.account import Account
from seatmeter.reports.allowance.estimate.fit import Fit, pooled
from seatmeter.reports.allowance.estimate.forecast import Forecast, forecast
from seatmeter.reports.allowance.estimate.ledger import Ledger, budget_ledger, meter_ledger
from seatmeter.reports.allowance.estimate.readings import WEEK, MeterReading, load_readings, nearest_reset, new_readings
from seatmeter.reports.allowance.estimate.spend import load_spend
from seatmeter.reports.allowance.estimate.windows import Window, carries_reset, lay_out, split_at_early_resets

_EARLIER_WINDOWS = 4


@dataclass(frozen=True)
class Standing:
    account: Account
    # Of the meter that it is about.
    length: timedelta
    until: datetime
    reset_known: bool
    ledger: Ledger
    earlier: list[Ledger]
    forecast: Forecast | None

    @property
    def earlier_fit(self) -> Fit | None:
        fits = [ledger.own for ledger in self.earlier if ledger.own]
        return pooled(fits) if fits else None


def _find_windows(
    db: Connection, account: Account, moment: datetime, now: datetime, zone: tzinfo
) -> tuple[list[Window], timedelta]:
    """The window that holds `moment`, last, and a few before it. The list is empty if the reset is not known."""
    since = moment - _EARLIER_WINDOWS * WEEK
    if account.budget_usd is not None:
        return lay_out([], account.reset or (0, time()), since, moment, zone), WEEK
    if not account.has_meter:
        return lay_out([], account.reset, since, moment, zone), WEEK
    readings = load_readings(db, account, since - 2 * WEEK, min(moment + 2 * WEEK, now))
    length = _main_length(readings, moment)
    if length > WEEK:
        readings = load_readings(db, account, since - 2 * length, min(moment + 2 * length, now))
    readings = [reading for reading in readings if reading.length == length]
    if not account.reset and not any(map(carries_reset, readings)):
        readings = nearest_reset(db, account, moment, now) + readings
    return lay_out(readings, account.reset, since, moment, zone, length), length


def _main_length(readings: list[MeterReading], moment: datetime) -> timedelta:
    """The week, unless the account was last seen to have only a longer meter."""
    known = [reading for reading in readings if reading.at <= moment] or readings
    return min((reading.length for reading in known if reading.at > known[-1].at - timedelta(1)), default=WEEK)


def find_standing(db: Connection, account: Account, moment: datetime, now: datetime, zone: tzinfo) -> Standing:
    """As known at `now`. With no reset known, the seven days up to `moment` stand in for a window."""
    windows, length = _find_windows(db, account, moment, now, zone)
    reset_known = bool(windows)
    if not reset_known:
        readings = new_readings(load_readings(db, account, moment - WEEK, moment)) if account.has_meter else []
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
    return Standing(account, length, min(ledger.window.end, now), reset_known, ledger, earlier, ahead)
