"""Records a weekly report as issued."""

import msgspec
from psycopg.types.json import Jsonb

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.advice.followed_up import measure
from seatmeter.reports.layout.export import plain
from seatmeter.reports.weekly.figures import Report


def record(db: Connection, report: Report) -> None:
    week, total = report.week, report.comparison.team.after
    findings = [
        (finding, seat)
        for each in (report, *report.people.values())
        for finding in each.findings
        for seat in finding.seats
    ]
    measured = measure(report.advice.what_if, sorted({(finding.policy, seat) for finding, seat in findings}))
    figures = {
        "findings": sorted({(finding.kind, seat) for finding, seat in findings}),
        "given": sorted({(finding.policy, seat) for finding, seat in findings if not finding.is_reminder}),
        "measured": [list(each) for each in measured],
        "lasting": msgspec.to_builtins([each.shift for each in report.changed.lasting]),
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
