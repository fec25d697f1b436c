"""How the installation is doing: its machines, runs, letters, prices and backups."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from seatmeter.db.database import Connection, sql_file
from seatmeter.delivery.configured import channel_names
from seatmeter.delivery.deliveries import Delivery, delivery_problems, recent_deliveries
from seatmeter.etl.machines.clean_up import laptops_at_risk
from seatmeter.etl.machines.unread_folders import unread_folders
from seatmeter.etl.refresh import snapshot
from seatmeter.etl.sources.files import saved_output
from seatmeter.installation import Installation
from seatmeter.job.history.backups import BackupState, backup_state
from seatmeter.job.run_log import Run, recent_runs
from seatmeter.job.status.problems import gap_notes, machine_problems, never_synced, run_problems, spent_allowances
from seatmeter.job.weekly.due import next_report
from seatmeter.reports.costs.coverage import Unseen, unseen
from seatmeter.reports.layout.words import listed
from seatmeter.reports.lookup.prices import price_remedy
from seatmeter.reports.lookup.seats import unused_seat_rules
from seatmeter.reports.periods import Period, moment_label, week_of
from seatmeter.reports.weekly.trend import span_of

_LATE_REPORT = timedelta(hours=2)
_STALE_AFTER = timedelta(hours=72)


@dataclass(frozen=True)
class NextReport:
    week: Period
    at: datetime
    is_mailed: bool
    waits_for: list[str]


@dataclass(frozen=True)
class Status:
    """`problems` need someone to act, and `notes` do not. Damaged lines are neither, since they never heal."""

    now: datetime
    problems: list[str]
    notes: list[str]
    machines: list[Any]
    unseen: list[Unseen]
    damaged_files: list[Any]
    unpriced_models: list[Any]
    runs: list[Run]
    outbox: list[Delivery]
    backups: BackupState | None
    next_report: NextReport | None

    def as_json(self) -> dict[str, Any]:
        backups = self.backups and {
            key: str(value) if isinstance(value, Path) else value for key, value in vars(self.backups).items()
        }
        return {"ok": not self.problems, **vars(self), "backups": backups}


def read_status(installation: Installation, stale_after: timedelta | None) -> Status:
    """Wrong mail settings show through the last run, since a monitor may not be given the password.

    With no `stale_after`, a laptop may be away until its history is at risk.
    """
    now, channels = installation.now, channel_names(installation.settings)
    with snapshot(installation) as db:
        gaps = unseen(
            db,
            Period(span_of(week_of(now, installation.zone), installation.zone).start, now),
            now,
            installation.zone,
            stale_after or _STALE_AFTER,
        )
        silent = [gap.machine for gap in gaps if gap.cause == "silent"]
        at_risk = laptops_at_risk(db, now)
        states = {"silent": silent, "at_risk": list(at_risk), "allows_leave": not stale_after, "now": now}
        machines = db.execute(sql_file("machines/machine_states"), states).fetchall()
        unpriced = db.execute(sql_file("machines/unpriced_models")).fetchall()
        letters = recent_deliveries(db)
        runs, backups, due = recent_runs(db), backup_state(installation), next_report(installation, bool(channels))
        upcoming = NextReport(due.week, due.at, "mail" in channels, list(due.waits_for)) if due else None

        problems = [*never_synced(installation, machines), *machine_problems(machines, gaps, at_risk, now)]
        # A team that only syncs and asks for reports by hand has no schedule to miss.
        if runs or channels:
            problems += run_problems(runs, now)
        if runs and due and due.at + _LATE_REPORT < now:
            since = moment_label(due.at, installation.zone)
            problems.append(f"A report has been due since {since}. `seatmeter run` writes it.")
        problems += [
            *delivery_problems(letters, channels),
            *(backups.problems if backups else []),
            *spent_allowances(installation, db),
        ]
        if in_use := [row.model for row in unpriced if row.is_in_use]:
            problems.append(f"There is no price for {listed(in_use, 3)}. {price_remedy(db, now)}")

        notes = [
            *gap_notes(machines, gaps, now),
            *(folder.note for folder in unread_folders(installation)),
            *_saved_outputs(db, now),
            *unused_seat_rules(db),
        ]
        problems = list(dict.fromkeys(problems))
        return Status(now, problems, notes, machines, gaps, _damaged(db), unpriced, runs, letters, backups, upcoming)


def _damaged(db: Connection) -> list[Any]:
    return db.execute(
        """select machine, path, skipped_lines, oversized_lines, first_skipped_line
        from damaged_file order by machine, path"""
    ).fetchall()


def _saved_outputs(db: Connection, now: datetime) -> list[str]:
    """A note for each machine that has had such a file in the last two weeks."""
    rows = db.execute(
        """select machine, min(path) as path, count(*) - 1 as others from transcript_file
        where drift = 'output' and modified_at > %s - interval '14 days' group by machine order by machine""",
        [now],
    )
    return [
        f"{row.machine}: {saved_output(row.path)}{f', or from {row.others:,} more' if row.others else ''}."
        for row in rows
    ]
