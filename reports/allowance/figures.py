"""The prepared figures of one account's window, which every output lays out."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from seatmeter.reports.allowance.account import Account
from seatmeter.reports.allowance.estimate.fit import CONFIDENCE, Fit
from seatmeter.reports.allowance.estimate.forecast import NEARLY_USED_PERCENT, Forecast
from seatmeter.reports.allowance.estimate.ledger import Drop, Ledger
from seatmeter.reports.allowance.estimate.readings import MeterReading
from seatmeter.reports.allowance.meters import Meter
from seatmeter.reports.allowance.overruns import Overruns
from seatmeter.reports.allowance.parts import WindowParts
from seatmeter.reports.costs.coverage import Unseen
from seatmeter.reports.costs.totals import is_priced_enough
from seatmeter.reports.periods import Period


class Rise(NamedTuple):
    """Points that no transcript explains."""

    start: datetime
    end: datetime
    percent: float


@dataclass(frozen=True)
class AuditFigures:
    """With no reset known, `period` is the last seven days. `running` says that it has not ended yet."""

    owner: Account
    zone: tzinfo
    period: Period
    # Of the meter that it is about: the weekly one, or a longer one where there is no other.
    length: timedelta
    reset_known: bool
    running: bool
    until: datetime
    ledger: Ledger
    parts: WindowParts
    earlier_fit: Fit | None
    # The window before, if anything is known of it.
    previous: Ledger | None
    forecast: Forecast | None
    limit_hits: dict[str, int]
    other_meters: list[Meter]
    overruns: Overruns
    question: str
    unseen: list[Unseen]

    @property
    def previous_percent(self) -> float | None:
        return self.previous.used if self.previous else None

    @property
    def previous_ran_out_at(self) -> datetime | None:
        return self.previous.ran_out_at() if self.previous else None

    @property
    def meters(self) -> list[Meter]:
        if self.used_percent is None or self.budget_usd:
            return self.other_meters
        resets_at = self.period.end if self.reset_known else None
        return [Meter("", self.length, self.used_percent, resets_at, self.runs_out_at), *self.other_meters]

    @property
    def account(self) -> str:
        return self.owner.name

    @property
    def budget_usd(self) -> float | None:
        return self.owner.budget_usd

    @property
    def is_complete(self) -> bool:
        """Whether the cost has all of the account's work in it."""
        return not self.unseen and is_priced_enough(self.parts.steps, self.parts.unpriced_steps)

    @property
    def used_percent(self) -> float | None:
        return self.ledger.used

    @property
    def readings(self) -> list[MeterReading]:
        return self.ledger.window.readings

    @property
    def drops(self) -> list[Drop]:
        return self.ledger.drops

    @property
    def is_estimate(self) -> bool:
        """Whether `used_percent` goes beyond what the meter was seen to show."""
        if self.used_percent is None or self.budget_usd:
            return False
        return not self.readings or self.used_percent >= self.readings[-1].percent + 0.5

    @property
    def runs_out_at(self) -> datetime | None:
        return self.forecast.runs_out_at if self.forecast else self.ledger.ran_out_at()

    @property
    def is_worth_telling(self) -> bool:
        """Whether the weekly report has anything to say of it."""
        return bool(self.used_percent or self.previous_ran_out_at or self.overruns.hours_lost or self.overruns.paid_usd)

    @property
    def is_nearly_used(self) -> bool:
        return (self.used_percent or 0) >= NEARLY_USED_PERCENT - 1e-6

    @property
    def is_tight(self) -> bool:
        """Whether it ran out, came near that, or still may."""
        return self.is_nearly_used or bool(self.forecast and self.forecast.earliest)

    @property
    def unexplained(self) -> list[Rise]:
        spans = self.ledger.spans if self.unexplained_percent else []
        return [Rise(s.start, s.end, s.unexplained * s.kept) for s in spans if s.unexplained * s.kept > 1e-6]

    @property
    def unexplained_percent(self) -> float | None:
        if self.used_percent is None or not (self.reset_known or self.ledger.fit):
            return None
        return sum(span.unexplained * span.kept for span in self.ledger.spans)

    @property
    def point_buys(self) -> str | None:
        """`less` or `more`, where that is clear against earlier windows."""
        own, earlier = self.ledger.own, self.earlier_fit
        if not (own and earlier and own.differs_from(earlier)):
            return None
        return "less" if own.usd_per_point < earlier.usd_per_point else "more"

    @property
    def lasting_points_per_day(self) -> float | None:
        if not self.running or self.used_percent is None or self.used_percent >= 100:
            return None
        return (100 - self.used_percent) / ((self.period.end - self.until) / timedelta(1))

    @property
    def lasting_usd_per_day(self) -> float | None:
        points, fit = self.lasting_points_per_day, self.ledger.fit
        return points * fit.usd_per_point if points and fit else None

    def as_json(self) -> dict[str, Any]:
        return {
            "account": self.account,
            "runtime": self.owner.client.name,
            "logins": self.owner.logins,
            "paid_by_key": self.owner.billing == "token",
            "billing": self.owner.billing,
            "window": self.period if self.reset_known else {"start": None, "end": None},
            "counted": Period(self.period.start, self.until),
            "began_early": self.ledger.window.began_early,
            "budget_usd": self.budget_usd,
            "used_percent": self.used_percent,
            "used_percent_is_estimate": self.is_estimate,
            "runs_out_at": self.runs_out_at,
            **vars(self.parts),
            "unexplained_percent": self.unexplained_percent,
            "unexplained": self.unexplained,
            "confidence": CONFIDENCE,
            "fit": self.ledger.fit,
            "earlier_fit": self.earlier_fit,
            "point_buys": self.point_buys,
            "previous_percent": self.previous_percent,
            "previous_ran_out_at": self.previous_ran_out_at,
            "forecast": self.forecast,
            "lasting_points_per_day": self.lasting_points_per_day,
            "lasting_usd_per_day": self.lasting_usd_per_day,
            "readings": [{"at": r.at, "percent": r.percent, "source": r.source} for r in self.readings],
            "drops": self.drops,
            "limit_hits": self.limit_hits,
            "meters": self.meters,
            "credits": self.overruns.credits,
            **vars(self.overruns),
            "question": self.question or None,
            "machines_behind": sorted({stretch.machine for stretch in self.unseen}),
        }
