"""The status in a terminal."""

from datetime import tzinfo

from seatmeter.job.status.figures import Status
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import heading, say, show_table
from seatmeter.reports.layout.words import ago, count, duration, listed, number
from seatmeter.reports.periods import moment_label

_MOST_FILES = 10


def print_status(status: Status, zone: tzinfo, every_file: bool) -> None:
    say(f"{count(len(status.problems), 'thing')} to look at:" if status.problems else "All is well.")
    for problem in status.problems:
        say(problem, "  - ", "    ")
    if not status.machines:
        heading("No machine has been synced yet.")
    for table in (_machines(status), _unpriced(status), _runs(status, zone), _letters(status, zone)):
        if table.rows:
            print()
            show_table(table.without_empty_columns())
    _print_files(status, every_file)
    for note in status.notes:
        heading(note)
    if (backups := status.backups) and backups.latest_at:
        heading(
            f"{count(backups.count, 'backup')} in {backups.folder}, the latest {ago(backups.latest_at, status.now)}."
        )
    heading(_what_is_next(status, zone))


def _machines(status: Status) -> Table:
    rows = [
        [
            f"{machine.machine} (pushes)" if machine.pushes else machine.machine,
            machine.state,
            ago(machine.synced_at, status.now),
            ago(machine.last_step_at, status.now),
            number(machine.skipped_lines) if machine.skipped_lines else "–",
        ]
        for machine in status.machines
    ]
    return Table(["Machine", "State", "Synced", "Last step", "Skipped lines"], rows, names=2)


def _unpriced(status: Status) -> Table:
    rows = [[row.model, number(row.steps), ago(row.last_step_at, status.now)] for row in status.unpriced_models]
    return Table(["Unpriced model", "Steps", "Last step"], rows)


def _runs(status: Status, zone: tzinfo) -> Table:
    rows = [[moment_label(run.started_at, zone), run.state, run.note, duration(run.seconds)] for run in status.runs]
    return Table(["Run", "Result", "Note", "Took"], rows, names=3)


def _letters(status: Status, zone: tzinfo) -> Table:
    rows = [
        [
            row.title,
            row.address,
            row.state,
            moment_label(row.attempted_at, zone) if row.attempted_at else "–",
            number(row.attempts),
        ]
        for row in status.outbox
    ]
    return Table(["Message", "To", "State", "Last try", "Tries"], rows, names=3)


def _print_files(status: Status, every_file: bool) -> None:
    lines = [f"{m.machine}: could not read {path}" for m in status.machines for path in m.unreadable] + [
        f"{f.machine}: {count(f.skipped_lines, 'damaged line')}, the first at {f.path}:{f.first_skipped_line}"
        for f in status.damaged_files
    ]
    if lines:
        heading("Skipped")
    for line in lines if every_file else lines[:_MOST_FILES]:
        say(line, "  ", "    ")
    if len(lines) > _MOST_FILES and not every_file:
        say(f"and {len(lines) - _MOST_FILES:,} more: see `seatmeter status --all`", "  ")


def _what_is_next(status: Status, zone: tzinfo) -> str:
    if not (due := status.next_report):
        return "Next: a first report, once a step has been loaded."
    when = moment_label(due.at, zone) if due.at > status.now else "at the next run"
    if due.waits_for and due.at > status.now:
        when += f", or sooner with a sync from {listed(due.waits_for, 3)}"
    return f"Next: the {'mail' if due.is_mailed else 'report'} for {due.week.label(zone)}, {when}."
