"""The status in a terminal."""

from datetime import tzinfo

from seatmeter.job.status.figures import Status
from seatmeter.reports.layout.moments import ago, moment_label
from seatmeter.reports.layout.terminal import heading, print_table, say
from seatmeter.reports.layout.words import count, duration, number

_MOST_FILES = 10


def print_status(status: Status, zone: tzinfo, every_file: bool) -> None:
    say(f"{count(len(status.problems), 'thing')} to look at:" if status.problems else "All is well.")
    for problem in status.problems:
        say(_printable(problem), "  - ", "    ")
    _print_machines(status)
    _print_files(status, every_file)
    if status.unpriced_models:
        heading("Unpriced models. Add each under [prices] or [aliases] in the settings.")
        rows = [[m.model, number(m.steps), ago(m.last_step_at, status.now)] for m in status.unpriced_models]
        print_table(["Model", "Steps", "Last step"], rows)
    _print_runs(status, zone)
    _print_outbox(status, zone)
    if due := status.next_report:
        when = moment_label(due.at, zone) if due.at > status.now else "at the next run"
        heading(f"Next: the {'mail' if due.is_mailed else 'report'} for {due.week.label(zone)}, {when}.")
    else:
        heading("Next: a first report, once a step has been loaded.")


def _print_machines(status: Status) -> None:
    if not status.machines:
        return heading("No machine has been synced yet.")
    print()
    print_table(
        ["Machine", "State", "Synced", "Last step", "Skipped lines"],
        [
            [
                f"{m.machine} (pushes)" if m.pushes else m.machine,
                m.state,
                ago(m.synced_at, status.now),
                ago(m.last_step_at, status.now),
                number(m.skipped_lines),
            ]
            for m in status.machines
        ],
        names=2,
    )


def _print_files(status: Status, every_file: bool) -> None:
    lines = [f"{m.machine}: could not read {path}" for m in status.machines for path in m.unreadable] + [
        f"{f.machine}: {count(f.skipped_lines, 'damaged line')}, the first at {f.path}:{f.first_skipped_line}"
        for f in status.damaged_files
    ]
    if lines:
        heading("Skipped")
    for line in lines if every_file else lines[:_MOST_FILES]:
        say(_printable(line), "  ", "    ")
    if len(lines) > _MOST_FILES and not every_file:
        say(f"and {len(lines) - _MOST_FILES:,} more: see `seatmeter status --all`", "  ")


def _print_runs(status: Status, zone: tzinfo) -> None:
    if status.runs:
        print()
        print_table(
            ["Run", "Result", "Note", "Took"],
            [
                [moment_label(run.started_at, zone), run.state, _printable(run.note), duration(run.seconds)]
                for run in status.runs
            ],
            names=3,
        )


def _print_outbox(status: Status, zone: tzinfo) -> None:
    if status.outbox:
        print()
        print_table(
            ["Mail", "To", "State", "Last try", "Tries"],
            [
                [
                    f"week of {row.key}" if row.kind == "week" else "allowance warning",
                    row.address,
                    row.state,
                    moment_label(row.attempted_at, zone) if row.attempted_at else "–",
                    number(row.attempts),
                ]
                for row in status.outbox
            ],
            names=3,
        )


def _printable(text: str) -> str:
    """A file's name can hold a terminal's control codes."""
    return "".join(character if character.isprintable() else " " for character in text)
