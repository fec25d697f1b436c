"""What needs someone to act, each as a sentence with its remedy."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.installation import Installation
from seatmeter.job.run_log import Run
from seatmeter.reports.allowance.account import accounts_that_can_run_out
from seatmeter.reports.costs.coverage import DEPARTURES, Unseen
from seatmeter.reports.layout.words import ago, count

# Long enough for a crontab that runs once a day.
_LONGEST_BETWEEN_RUNS = timedelta(hours=25)
_LONGEST_RUN = timedelta(hours=1)
_WITH_A_REMEDY = ("drift", "unread_folder", "failed_push")
_STILL_GOING_ON = timedelta(days=7)


def run_problems(runs: Sequence[Run], now: datetime) -> Iterator[str]:
    remedy = "Start `seatmeter schedule`, or check the crontab."
    ended = next((run for run in runs if run.state != "running"), None)
    if not runs:
        yield f"Nothing has run yet. {remedy}"
    elif stuck := [run for run in runs if run.state == "running" and run.started_at + _LONGEST_RUN < now]:
        yield f"A run that began {ago(stuck[0].started_at, now)} has not ended. Resume or end its process."
    elif runs[0].started_at + _LONGEST_BETWEEN_RUNS < now:
        yield f"The last run was {ago(runs[0].started_at, now)}. {remedy}"
    elif ended and ended.state in ("failed", "killed"):
        what = f"failed: {ended.note.rstrip('.')}" if ended.state == "failed" else "was killed"
        yield f"The last run {what}. Try `seatmeter run`."


def machine_problems(
    machines: Sequence[Any], gaps: Sequence[Unseen], at_risk: Mapping[str, str], now: datetime
) -> Iterator[str]:
    for machine in machines:
        name = machine.machine
        if machine.state == "failing":
            yield f"{name}: {machine.error}"
        elif name in at_risk:
            yield at_risk[name]
        elif machine.state == "stale":
            yield (
                f"{name}: last synced {ago(machine.synced_at, now)}. Run `seatmeter sync` "
                f"{'there' if machine.pushes else 'here'}, and check the schedule. Only if it is gone for good, "
                "list it with retired = true."
            )
        elif machine.state in ("ok", "away") and machine.unreadable:
            paths = count(len(machine.unreadable), "path")
            yield f"{name}: {paths} could not be read. Let the user that syncs read them, or remove broken links."
    yield from (gap.text for gap in gaps if _needs_action(gap, machines, now))


def gap_notes(machines: Sequence[Any], gaps: Sequence[Unseen], now: datetime) -> list[str]:
    """The laptops that are away, and the gaps that have no remedy or whose cause has stopped."""
    away = {row.machine for row in machines if row.state == "away"}
    told = (*_WITH_A_REMEDY, "cleaned_up", "failed_runner", "emptied")
    return [
        *(gap.text for gap in gaps if gap.cause == "silent" and gap.machine in away),
        *(gap.text for gap in gaps if gap.cause in told and not _needs_action(gap, machines, now)),
    ]


def _needs_action(gap: Unseen, machines: Sequence[Any], now: datetime) -> bool:
    is_retired = any(row.machine == gap.machine and row.state in DEPARTURES for row in machines)
    return gap.cause in _WITH_A_REMEDY and not is_retired and (gap.end or now) > now - _STILL_GOING_ON


def spent_allowances(installation: Installation, db: Connection) -> list[str]:
    """A sentence for each account that is used up now."""
    if not (accounts := accounts_that_can_run_out(db, installation.now)):
        return []
    # The audit needs NumPy, which is slow to import.
    from seatmeter.reports.allowance.audit import spent_audits

    spent = spent_audits(db, accounts, installation.now, installation.zone)
    return [f"{audit.says.headline}. {audit.says.outlook}" for audit in spent]


def never_synced(installation: Installation, machines: list[Any]) -> list[str]:
    known = {row.machine for row in machines}
    return [
        f"{name}: it has never been synced. Run `seatmeter sync`."
        for name, machine in installation.settings.machines.items()
        if name not in known and not machine.retired
    ]
