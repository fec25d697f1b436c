"""python -m benchmarks.advice FOLDER...: the findings of every week of real transcripts, with each report issued."""

import sys
from datetime import UTC
from pathlib import Path

from benchmarks.real_weeks import loaded
from seatmeter.job.weekly.issuing import record
from seatmeter.reports.periods import week_of
from seatmeter.reports.weekly.figures import weekly_report


def print_findings(db):
    kinds, dear_usd, dear_saving = set(), 0, 0
    for (monday,) in db.execute("select distinct date_trunc('week', at, 'UTC') from step order by 1").fetchall():
        week = week_of(monday, UTC)
        report = weekly_report(db, week, week.end, UTC)
        record(db, report)
        usd, saving = report.comparison.team.after.cost_usd, sum(finding.usd for finding in report.findings)
        print(f"{monday:%F}  ${usd:.0f}  {saving / usd:.0%}")
        for finding in report.findings:
            print(f"    ${finding.usd:.2f} {finding.policy}{' (a line)' * finding.is_reminder}: {finding.evidence}")
        kinds |= {finding.kind for finding in report.findings}
        dear_usd, dear_saving = dear_usd + usd * (usd > 100), dear_saving + saving * (usd > 100)
    print(f"{dear_saving / dear_usd:.0%} of the weeks over $100. Kinds: {', '.join(sorted(kinds))}")


if __name__ == "__main__":
    with loaded([*map(Path, sys.argv[1:])]) as installation:
        print_findings(installation.db)
