"""What `compare` prints: tables for people, JSON or CSV for programs."""

from datetime import tzinfo
from typing import Any

from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.before_after import PER_UNIT, BeforeAfter
from seatmeter.reports.compare.tables import Tables, tables
from seatmeter.reports.costs.comparison import Pair
from seatmeter.reports.costs.step_tables import step_tables
from seatmeter.reports.layout.export import print_csv, to_json
from seatmeter.reports.layout.terminal import heading, print_table, say
from seatmeter.reports.weekly.terminal import print_bridge

_MOST_SEATS = 12


def print_before_after(figures: BeforeAfter, format: str, zone: tzinfo) -> None:
    if format == "json":
        print(to_json(figures, zone), end="")
    elif format == "csv":
        team = [] if figures.outcome.seat else [_row(None, figures.comparison.team, figures.outcome.assessment)]
        rows = [*team, *(_row(seat.pair.name, seat.pair, seat.assessment) for seat in figures.seats)]
        print_csv(list(_row(None, figures.comparison.team, figures.outcome.assessment)), rows, zone)
    else:
        _print_tables(figures, tables(figures, zone, _MOST_SEATS))


def _row(seat: str | None, pair: Pair, assessment: Assessment) -> dict[str, Any]:
    return {
        "seat": seat,
        "verdict": assessment.verdict,
        **{f"cost_per_working_step_{name}": v for name, v in assessment.cost_per_working_step._asdict().items()},
        "usd_a_week": assessment.usd_a_week,
        **{
            f"{figure}_{side}": getattr(getattr(pair, side), figure)
            for figure in ("cost_usd", "steps", "unpriced_steps", "wake_ups", *PER_UNIT)
            for side in ("before", "after")
        },
        **{f"bridge_{cause}": usd for cause, usd in vars(pair.bridge).items()},
    }


def _print_tables(figures: BeforeAfter, shown: Tables) -> None:
    said = figures.outcome
    say(f"{shown.headline}.")
    if shown.periods:
        say(f"{shown.periods}.")
    for gap in figures.silent:
        heading(f"{gap.text} The totals are incomplete.")
    heading(" ".join(filter(None, [said.sentence, said.control_sentence])))
    for note in shown.notes:
        say(note)
    for title, items in (("What else moved", said.also_moved), ("Missing from the data", figures.gaps)):
        if items:
            heading(title)
        for item in items:
            say(item.text, "- ", "  ")
    if not figures.comparison.seats:
        return
    print()
    print_table([said.seat or "Team", "Before", "After", "Change"], shown.totals)
    heading("Cost per working step, at one list of prices")
    print_table(
        ["", "Before", "After", "Change", "95% interval", "Verdict"],
        [[row.name, row.before, row.after, row.change, row.interval, row.label] for row in shown.verdicts],
    )
    if shown.seats:
        heading("Each seat before, and below that after")
        print_table(
            ["Seat", "Cost", "Steps", "$/step", "Context", "$/wake-up", "Steps/wake-up"],
            [
                row
                for name, cells in shown.seats
                for row in ([name, *(cell.before for cell in cells)], ["", *(cell.after for cell in cells)])
            ],
        )
    print()
    print_bridge(figures.comparison)
    for grid in step_tables(figures.comparison):
        name, cells = grid.rows[-1]
        heading(grid.title)
        rows = [[column, cell.before or "–", cell.after] for column, cell in zip(grid.columns, cells, strict=True)]
        print_table([name, "Before", "After"], rows)
