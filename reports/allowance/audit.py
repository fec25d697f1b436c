"""The prepared figures of one account's window, which every output lays out."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from markupsafe import Markup

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.chart import burn_up
from seatmeter.reports.allowance.fit import CONFIDENCE, Fit
from seatmeter.reports.allowance.forecast import Forecast
from seatmeter.reports.allowance.ledger import Drop, Ledger
from seatmeter.reports.allowance.parts import Parts, load_parts
from seatmeter.reports.allowance.readings import Reading
from seatmeter.reports.allowance.sentences import Sentences
from seatmeter.reports.allowance.standing import Standing
from seatmeter.reports.allowance.tables import AuditTables
from seatmeter.reports.periods import Period

_SILENT = timedelta(1)


class Rise(NamedTuple):
    """Points that no transcript explains."""

    start: datetime
    end: datetime
    percent: float


@dataclass(frozen=True)
class Audit:
    """With no reset known, `period` is the last seven days. `running` says that it has not ended yet."""

    account: str
    one_of_several: bool
    zone: tzinfo
    period: Period
    reset_known: bool
    running: bool
    until: datetime
    budget_usd: float | None
    ledger: Ledger
    parts: Parts
    earlier_fit: Fit | None
    previous_percent: float | None
    forecast: Forecast | None
    clearly_short: bool
    limit_hits: dict[str, int]
    machines_behind: list[str]

    @property
    def used_percent(self) -> float | None:
        return self.ledger.used

    @property
    def readings(self) -> list[Reading]:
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

    @property
    def says(self) -> Sentences:
        return Sentences(self)

    @property
    def tables(self) -> AuditTables:
        return AuditTables(self)

    def chart(self, height: int) -> Markup:
        return burn_up(self, height)

    def as_json(self) -> dict[str, Any]:
        return {
            "account": self.account,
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
            "forecast": self.forecast,
            "lasting_points_per_day": self.lasting_points_per_day,
            "lasting_usd_per_day": self.lasting_usd_per_day,
            "readings": [{"at": r.at, "percent": r.percent, "source": r.source} for r in self.readings],
            "drops": self.drops,
            "limit_hits": self.limit_hits,
            "machines_behind": self.machines_behind,
        }


def prepare_audit(db: Connection, standing: Standing, zone: tzinfo, one_of_several: bool) -> Audit:
    account, window = standing.account, standing.ledger.window
    previous = standing.earlier[-1] if standing.earlier and standing.reset_known else None
    known_before = previous and (previous.window.readings or (account.budget_usd and previous.used))
    return Audit(
        account=account.name,
        one_of_several=one_of_several,
        zone=zone,
        period=Period(window.start, window.end),
        reset_known=standing.reset_known,
        running=standing.until < window.end,
        until=standing.until,
        budget_usd=account.budget_usd,
        ledger=standing.ledger,
        parts=load_parts(db, standing),
        earlier_fit=standing.earlier_fit,
        previous_percent=previous.used if previous and known_before else None,
        forecast=standing.forecast,
        clearly_short=standing.clearly_short,
        limit_hits=_limit_hits(db, standing),
        machines_behind=_machines_behind(db, standing),
    )


def _limit_hits(db: Connection, standing: Standing) -> dict[str, int]:
    """Every seat and retry reports one stop anew, so hits with the same reset count once."""
    rows = db.execute(
        """select limit_type, count(distinct coalesce(date_trunc('hour', resets_at + '30 minutes'), at))
        from limit_hit
        where at >= %s and at < %s and machine = any(%s)
        group by 1 order by 1""",
        [standing.ledger.window.start, standing.until, standing.account.machines],
    )
    return dict(rows.fetchall())


def _machines_behind(db: Connection, standing: Standing) -> list[str]:
    """Those silent for a day, or not synced since a rise that their steps might explain."""
    rises = [span.end for span in standing.ledger.spans if span.unexplained >= 1]
    rows = db.execute(
        """select name from unnest(%s::text[]) as name
        left join machine as m on m.machine = name
        where m.retired is not true and coalesce(m.synced_at, '-infinity') < %s
        order by 1""",
        [standing.account.machines, max([standing.until - _SILENT, *rises])],
    )
    return [row.name for row in rows]
