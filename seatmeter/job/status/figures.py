"""How the installation is doing: its machines, its runs and its mail."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.layout.moments import ago, moment_label
from seatmeter.reports.layout.words import count
from seatmeter.reports.periods import Period

# Long enough for a crontab that runs once a day.
RUN_SILENCE = timedelta(hours=25)
_LATE_REPORT = timedelta(hours=2)
_MOST_RUNS = 5
_MOST_MAILS = 3


@dataclass(frozen=True)
class NextReport:
    week: Period
    at: datetime
    is_mailed: bool


@dataclass(frozen=True)
class Status:
    """`problems` need someone to act. Damaged lines are not among them, since they never heal."""

    now: datetime
    problems: list[str]
    machines: list[Any]
    damaged_files: list[Any]
    unpriced_models: list[Any]
    runs: list[Any]
    outbox: list[Any]
    next_report: NextReport | None

    def as_json(self) -> dict[str, Any]:
        return {"ok": not self.problems, **vars(self)}


def read_status(
    db: Connection,
    now: datetime,
    zone: tzinfo,
    stale_after: timedelta,
    next_report: NextReport | None,
    mails: bool,
    settings_problems: Sequence[str],
) -> Status:
    machines, runs, outbox = _machines(db, now - stale_after), recent_runs(db), _outbox(db)
    problems = [*settings_problems, *_machine_problems(machines, now)]
    # A team that only syncs and asks for reports by hand has no schedule to miss.
    if runs or mails:
        problems += run_problems(runs, now)
    if runs and next_report and next_report.at + _LATE_REPORT < now:
        problems.append(f"A report has been due since {moment_label(next_report.at, zone)}. `seatmeter run` writes it.")
    if mails:
        problems += _mail_problems(outbox)
    damaged = db.execute(
        """select machine, path, skipped_lines, oversized_lines, first_skipped_line
        from damaged_file order by machine, path"""
    ).fetchall()
    return Status(now, problems, machines, damaged, _unpriced_models(db), runs, outbox, next_report)


def recent_runs(db: Connection) -> list[Any]:
    return db.execute(
        """select started_at, seconds, exit_status, note,
            case
                when exit_status = 0 then 'done'
                when exit_status = 3 then 'outstanding'
                when exit_status is not null then 'failed'
                when backend_pid in (select pid from pg_stat_activity where pid <> pg_backend_pid())
                    then 'running'
                else 'killed'
            end as state
        from run order by id desc limit %s""",
        [_MOST_RUNS],
    ).fetchall()


def run_problems(runs: Sequence[Any], now: datetime) -> list[str]:
    remedy = "Start `seatmeter schedule`, or check the crontab."
    if not runs:
        return [f"Nothing has run yet. {remedy}"]
    if runs[0].started_at + RUN_SILENCE < now:
        return [f"The last run was {ago(runs[0].started_at, now)}. {remedy}"]
    ended = next((run for run in runs if run.state != "running"), None)
    if ended and ended.state in ("failed", "killed"):
        what = f"failed: {ended.note.rstrip('.')}" if ended.state == "failed" else "was killed"
        return [f"The last run {what}. Try `seatmeter run`."]
    return []


def _machines(db: Connection, fresh_from: datetime) -> list[Any]:
    return db.execute(
        """select machine,
            case
                when retired then 'retired'
                when error is not null then 'failing'
                when synced_at >= %s then 'ok'
                else 'stale'
            end as state,
            pushes, synced_at, attempted_at, error, unreadable,
            (select max(ended_at) from context as c where c.machine = m.machine) as last_step_at,
            coalesce((select sum(skipped_lines)::bigint from damaged_file where machine = m.machine), 0)
                as skipped_lines
        from machine as m order by retired, machine""",
        [fresh_from],
    ).fetchall()


def _machine_problems(machines: Sequence[Any], now: datetime) -> list[str]:
    problems = []
    for machine in machines:
        name = machine.machine
        if machine.state == "failing":
            problems.append(f"{name}: {machine.error}")
        elif machine.state == "stale":
            problems.append(
                f"{name}: last synced {ago(machine.synced_at, now)}. Sync it, or set retired = true for it."
            )
        elif machine.state == "ok" and machine.unreadable:
            paths = count(len(machine.unreadable), "path")
            problems.append(f"{name}: {paths} could not be read. Let the user that syncs read them.")
    return problems


def _unpriced_models(db: Connection) -> list[Any]:
    # The steps are read only if some model lacks a price for some time.
    return db.execute(
        """select model, sum(unpriced_steps) as steps, max(at) as last_step_at
        from charge
        where unpriced_steps > 0 and exists (
            select from model
            where not exists (select from price where model = model.model and valid_from < '2023-01-01')
        )
        group by model order by steps desc, model"""
    ).fetchall()


def _outbox(db: Connection) -> list[Any]:
    """One row per address of the latest mails, and of any that still waits."""
    return db.execute(
        """select kind, key, subject, message_id, queued_at, address, state, attempts, attempted_at, reason
        from outbox join delivery on outbox_id = id
        where id in (select id from outbox order by id desc limit %s)
            or id in (select outbox_id from delivery where state = 'waiting')
            or id = (select max(id) from outbox where kind = 'week')
        order by id desc, address""",
        [_MOST_MAILS],
    ).fetchall()


def _mail_problems(outbox: Sequence[Any]) -> list[str]:
    latest_week = next((row.key for row in outbox if row.kind == "week"), None)
    waiting = [row for row in outbox if row.state == "waiting" and row.attempts]
    refused = [row for row in outbox if row.state == "refused" and row.key == latest_week]
    return [
        *(f"A mail is waiting: {reason}" for reason in dict.fromkeys(row.reason for row in waiting)),
        *(f"The mail to {row.address} was refused: {row.reason.rstrip('.')}. Check mail.to." for row in refused),
    ]
