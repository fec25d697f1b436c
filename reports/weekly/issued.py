"""Records a weekly report as issued."""

from psycopg.types.json import Jsonb

from seatmeter.db.database import Connection
from seatmeter.reports.layout.export import plain
from seatmeter.reports.weekly.figures import Report


def record(db: Connection, report: Report) -> None:
    week, total = report.week, report.comparison.team.after
    figures = {
        "findings": [[finding.kind, seat] for finding in report.findings for seat in finding.seats],
        "weeks": {str(monday): [t.cost_usd, t.steps] for monday, t in report.trend.totals().items()},
    }
    db.execute(
        "insert into issued_report values (%s, %s, %s, %s, %s, %s, %s) on conflict (week_start) do nothing",
        [
            week.start.astimezone(report.zone).date(), week.start, week.end, report.now,
            total.cost_usd, total.steps, Jsonb(plain(figures, report.zone)),
        ],
    )  # fmt: skip
