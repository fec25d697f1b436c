"""`what-if`."""

import re
from typing import Annotated

import typer

from seatmeter.cli.options import Format, FormatOption, SeatOption, WeekOption
from seatmeter.errors import Misuse
from seatmeter.etl.refresh import refresh, snapshot
from seatmeter.installation import Installation
from seatmeter.job.opening import open_installation
from seatmeter.job.weekly.reporting import chosen_week
from seatmeter.reports.advice.output import print_policy_sessions, print_what_if
from seatmeter.reports.advice.policies.policy import Parameters
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.advice.what_if import replay
from seatmeter.reports.costs.sessions import sessions_of
from seatmeter.reports.lookup.filters import require_stored
from seatmeter.reports.periods import Period

app = typer.Typer()


@app.command()
def what_if(
    context: typer.Context,
    week: WeekOption = None,
    seat: SeatOption = None,
    compact_at: Annotated[str, typer.Option(metavar="TOKENS", help="Compact at this size.")] = "200k",
    less_output: Annotated[str, typer.Option(metavar="PERCENT", help="Cut output by this much.")] = "30%",
    handover: Annotated[str, typer.Option(metavar="TOKENS", help="What a fresh context is told.")] = "2k",
    model: Annotated[
        str | None, typer.Option("--model", metavar="MODEL", help="The cheaper model to try. Default: one size down.")
    ] = None,
    show: Annotated[str | None, typer.Option(metavar="NAME", help="List the sessions behind this policy.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Replay a week's steps under other policies, and price them."""
    compaction = int(_amount(compact_at, "--compact-at", 50_000, 10_000_000))
    cut = _amount(less_output, "--less-output", 1, 100) / 100
    handed_over = int(_amount(handover, "--handover", 0, 1_000_000))
    with open_installation(context.obj) as installation:
        chosen = chosen_week(installation, week)
        period = Period(chosen.start, min(chosen.end, installation.now))
        # The prices of a model that is only being tried are not kept.
        with snapshot(installation) as db, db.transaction(force_rollback=True):
            require_stored(db, "seat", seat)
            if model is not None:
                _look_up_prices(installation, model)
            replayed = replay(db, period, Parameters(compaction, cut, handed_over, model=model), seat)
            if show is None:
                return print_what_if(replayed, period, format, installation.zone)
            if show not in replayed.policies:
                raise Misuse(f"--show: there is no policy {show!r}. Choose from {', '.join(replayed.policies)}.")
            savings = replayed.savings.get(show, Savings([]))
            sessions = sessions_of(db, period, [saving.context_key for saving in savings.contexts])
        print_policy_sessions(replayed.policies[show], savings, sessions, period, format, installation.zone)


def _look_up_prices(installation: Installation, model: str) -> None:
    if model.isprintable():
        installation.db.execute("insert into model (model) values (%s) on conflict do nothing", [model])
        refresh(installation)
    if not model.isprintable() or not installation.db.execute("select from price where model = %s", [model]).rowcount:
        raise Misuse(f"--model: {model!r} has no price. Give a full id, such as claude-sonnet-4-6 or gpt-5.4-mini.")


def _amount(text: str, option: str, least: int, most: int) -> float:
    said = re.fullmatch(r"(\d+(?:\.\d+)?) ?([km%]?)", re.sub(r"[,_](?=\d{3})", "", text.strip().lower()))
    amount = float(said[1]) * {"k": 1e3, "m": 1e6}.get(said[2], 1) if said else -1
    if not least <= amount <= most:
        raise Misuse(f"{option}: {text!r} is not a number from {least:,} to {most:,}.")
    return amount
