"""What `what-if` prints: every policy's saving, or the sessions behind one of them."""

from datetime import tzinfo
from typing import Any

from seatmeter.reports.advice.policies.policy import Policy
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.advice.what_if import WhatIf, assumptions_of
from seatmeter.reports.costs.sessions import SessionCost
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.layout.terminal import heading, say, show_table
from seatmeter.reports.periods import Period, day_label

_WORTH_A_ROW = 0.005
_MOST_SESSIONS = 12
_SESSION_COLUMNS = ("session_id", "seat", "work", "started_at", "cases", "tokens", "median_pause", "names", "usd")


def print_what_if(what_if: WhatIf, period: Period, format: str, zone: tzinfo) -> None:
    print_as(
        format,
        zone,
        terminal=lambda: _print_policies(what_if, period, zone),
        columns=["seat", *what_if.totals],
        rows=what_if.seats,
        document={"week": period, **what_if.as_json()},
    )


def print_policy_sessions(
    policy: Policy, savings: Savings, sessions: dict[int, SessionCost], period: Period, format: str, zone: tzinfo
) -> None:
    known = Savings([saving for saving in savings.contexts if saving.context_key in sessions])
    groups = known.by(lambda saving: sessions[saving.context_key])
    print_as(
        format,
        zone,
        terminal=lambda: _print_policy_sessions(policy, groups, period, zone),
        columns=_SESSION_COLUMNS,
        rows=[_session_row(session, own) for session, own in groups.items()],
    )


def _print_policies(what_if: WhatIf, period: Period, zone: tzinfo) -> None:
    cost_usd = what_if.total.cost_usd
    if not cost_usd:
        return say(f"No priced steps are stored for {period.label(zone)}.")
    unpriced = what_if.total.unpriced_steps
    left_out = f" That and the savings leave out {words.count(unpriced, 'step')} with no price." if unpriced else ""
    say(f"The steps of {period.label(zone)} cost {words.usd(cost_usd)}.{left_out}")
    shown = [each for each in what_if.ranked if abs(each.share) >= _WORTH_A_ROW]
    if not shown:
        return say("No policy would have changed that.")
    decimals = words.decimals_for(cost_usd)
    rows = [[each.title, each.policy.name, words.usd(each.usd, decimals), words.percent(each.share)] for each in shown]
    print()
    show_table(Table(["Policy", "Name", "Would save", "Share"], rows, names=2))
    heading("--show NAME lists the sessions behind a saving, and --seat S prices one seat.")
    heading("Assumptions")
    for assumption in assumptions_of([each.policy for each in shown]):
        say(assumption, "- ", "  ")


def _session_row(session: SessionCost, own: Savings) -> dict[str, Any]:
    figures = own.cases, round(own.mean_tokens or own.most_tokens), own.median_pause, ", ".join(own.names), own.usd
    cells = session.session_id, session.seat, session.work, session.started_at, *figures
    return dict(zip(_SESSION_COLUMNS, cells, strict=True))


def _print_policy_sessions(policy: Policy, groups: dict[SessionCost, Savings], period: Period, zone: tzinfo) -> None:
    if not groups:
        return say(f"{policy.title}: it would have changed no priced step of {period.label(zone)}.")
    whole, clients = Savings.of(groups.values()), {client.name: client for client in policy.clients}
    say(f"{policy.title}, {period.label(zone)}")
    say(policy.full_assumption)
    print()
    show_table(_sessions_table(policy, groups, whole, zone))
    if whole.names and policy.names_are:
        heading(f"{policy.names_are}: {words.listed(whole.names, 8)}.")
    for runtime, own in whole.by(lambda saving: saving.runtime).items():
        if policy.name in clients[runtime].remedies and own.usd > 0:
            heading(f"In {clients[runtime].title}, {policy.action(clients[runtime], own)}")
    heading("To look into the first, or to resume it:")
    first, own = next(iter(groups.items()))
    context = f"--context {words.short_context(own.dearest.context)}"
    listing = f"steps {context} {policy.steps_option}" if policy.steps_option else f"contents {context}"
    for command in filter(None, [f"seatmeter {listing}", first.resume_command]):
        say(command, "  ", wrap=False)


def _sessions_table(policy: Policy, groups: dict[SessionCost, Savings], whole: Savings, zone: tzinfo) -> Table:
    seats = {session.seat for session in groups}
    # One seat's name on every row would only take room from the work.
    columns = ["Seat", "Work", "Began"] if len(seats) > 1 else ["Work", "Began"]
    blanks = [""] * (len(columns) - 1)

    def names_of(session: SessionCost) -> list[str]:
        return [session.seat, session.work, day_label(session.started_at.astimezone(zone))][-len(columns) :]

    named = with_others(
        [(names_of(session), own) for session, own in groups.items()],
        _MOST_SESSIONS,
        lambda name, rest: ([name, *blanks], Savings.of(own for _, own in rest)),
    )

    def cells(own: Savings) -> list[str]:
        tokens = own.most_tokens if policy.case_columns[1] == "Largest" else own.mean_tokens
        pause = own.median_pause.total_seconds() if own.median_pause else None
        return [words.number(own.cases), words.tokens(tokens or None), words.duration(pause), words.usd(own.usd, 2)]

    table = Table(
        [*columns, *policy.case_columns, "Pause", "Saves"],
        [[*names, *cells(own)] for names, own in named],
        names=len(columns),
        total=["In all", *blanks, *cells(whole)] if len(named) > 1 else None,
    )
    return table.without("").without_empty_columns()
