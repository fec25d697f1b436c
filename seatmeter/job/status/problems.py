"""What needs someone to act, each as a sentence with its remedy."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from seatmeter.job.run_log import Run
from seatmeter.reports.costs.coverage import Unseen
from seatmeter.reports.layout.moments import ago
from seatmeter.reports.layout.words import count

# Long enough for a crontab that runs once a day.
_LONGEST_BETWEEN_RUNS = timedelta(hours=25)
_LONGEST_RUN = timedelta(hours=1)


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


def machine_problems(machines: Sequence[Any], gaps: Sequence[Unseen], now: datetime) -> Iterator[str]:
    for machine in machines:
        name = machine.machine
        if machine.state == "failing":
            yield f"{name}: {machine.error}"
        elif machine.state == "stale":
            yield f"{name}: last synced {ago(machine.synced_at, now)}. Sync it, or list it with retired = true."
        elif machine.state == "ok" and machine.unreadable:
            paths = count(len(machine.unreadable), "path")
            yield f"{name}: {paths} could not be read. Let the user that syncs read them, or remove broken links."
    yield from (gap.text for gap in gaps if gap.cause in ("drift", "cleaned_up"))
