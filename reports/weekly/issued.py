"""Records a weekly report as issued."""

from psycopg.types.json import Jsonb

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.layout.export import plain
from seatmeter.reports.weekly.figures import Report


def record(db: Connection, report: Report) -> None:
    week, total = report.week, report.comparison.team.after
    figures = {
        "findings": [[finding.kind, seat] for finding in report.findings for seat in finding.seats],
        "given": [[f.policy, seat] for f in report.findings if not f.is_reminder for seat in f.seats],
        "weeks": {str(monday): [t.cost_usd, t.steps] for monday, t in report.trend.totals().items()},
    }
    row = {
        "week_start": week.start.astimezone(report.zone).date(),
        "starts_at": week.start,
        "ends_at": week.end,
        "issued_at": report.now,
        "cost_usd": total.cost_usd,
        "steps": total.steps,
        "figures": Jsonb(plain(figures, report.zone)),
    }
    db.execute(sql_file("reports/record_issued"), row)
