"""`what-if`."""

import re
from typing import Annotated

import typer

from seatmeter.cli.options import Format, FormatOption, SeatOption, WeekOption
from seatmeter.errors import Misuse

app = typer.Typer()


@app.command()
def what_if(
    context: typer.Context,
    week: WeekOption = None,
    seat: SeatOption = None,
    compact_at: Annotated[str, typer.Option(metavar="TOKENS", help="Compact at this size.")] = "200k",
    less_output: Annotated[str, typer.Option(metavar="PERCENT", help="Cut output by this much.")] = "30%",
    handover: Annotated[str, typer.Option(metavar="TOKENS", help="What a fresh context is told.")] = "2k",
    format: FormatOption = Format.table,
) -> None:
    """Replay a week's steps under other policies, and price them."""
    from seatmeter.job.opening import open_session

    compaction = int(_amount(compact_at, "--compact-at", 50_000, 10_000_000))
    cut = _amount(less_output, "--less-output", 1, 100) / 100
    handed_over = int(_amount(handover, "--handover", 0, 1_000_000))
    with open_session(context.obj) as session:
        from seatmeter.job.reporting import chosen_week
        from seatmeter.reports.advice.output import print_what_if
        from seatmeter.reports.advice.what_if import Policy, replay
        from seatmeter.reports.lookup.seats import require_seat
        from seatmeter.reports.periods import Period

        chosen = chosen_week(session, week)
        period = Period(chosen.start, min(chosen.end, session.now))
        with session.snapshot() as db:
            require_seat(db, seat)
            replayed = replay(db, period, Policy(compaction, cut, handed_over), seat)
        print_what_if(replayed, period, format, session.zone)


def _amount(text: str, option: str, least: int, most: int) -> float:
    said = re.fullmatch(r"(\d+(?:\.\d+)?) ?([km%]?)", re.sub(r"[,_](?=\d{3})", "", text.strip().lower()))
    amount = float(said[1]) * {"k": 1e3, "m": 1e6}.get(said[2], 1) if said else -1
    if not least <= amount <= most:
        raise Misuse(f"{option}: {text!r} is not a number from {least:,} to {most:,}.")
    return amount
