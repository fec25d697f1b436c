"""What `what-if` prints."""

from datetime import tzinfo

from seatmeter.reports.advice.what_if import WhatIf
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import heading, say, show_table
from seatmeter.reports.periods import Period


def print_what_if(what_if: WhatIf, period: Period, format: str, zone: tzinfo) -> None:
    figures = what_if.as_json()
    print_as(
        format,
        zone,
        terminal=lambda: _print_tables(what_if, period, zone),
        columns=["seat", *vars(what_if.team)],
        rows=figures["seats"],
        document={"week": period, **figures},
    )


def _print_tables(what_if: WhatIf, period: Period, zone: tzinfo) -> None:
    if not what_if.outcomes:
        return say(f"No priced steps are stored for {period.label(zone)}.")
    decimals = words.decimals_for(what_if.team.cost_usd)
    say(f"The steps of {period.label(zone)} cost {words.usd(what_if.team.cost_usd)}.")
    print()
    show_table(
        Table(
            ["Policy", "Most of it", "Would save", "Share"],
            [[o.title, o.seat, words.usd(o.usd, decimals), words.percent(o.share)] for o in what_if.outcomes],
            names=2,
        )
    )
    if len(what_if.seats) > 1:
        print()
        show_table(
            Table(
                ["Seat", "Cost", "Fresh", "Compact", "No idle", "Less output"],
                [[seat, *(words.usd(usd, decimals) for usd in vars(s).values())] for seat, s in what_if.seats.items()],
            )
        )
    heading("Assumptions")
    for assumption in what_if.policy.assumptions:
        say(assumption, "- ", "  ")
