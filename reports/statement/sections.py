"""The statement's sections, for the terminal, the mail and its one page."""

from collections.abc import Iterator, Sequence

from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Alert, Bullets, Footer, Headline, Lede
from seatmeter.reports.layout.section import (
    EVERYWHERE,
    MAIL,
    PDF,
    TERMINAL,
    Medium,
    Section,
    in_pairs,
    sentences,
    shown_in,
)
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.statement.figures import Paid, Plan, Statement
from seatmeter.settings.table import table_header

_MOST_ROWS = 10
_UNUSED = "Unused plans"
# A plan kept running out if its weekly limit stopped work twice in the month, or all its limits this often.
_MANY_STOPS = 5


def statement_sections(statement: Statement, medium: Medium) -> list[Section]:
    top = Headline(f"{headline(statement)}.", month_name(statement))
    return shown_in(
        medium,
        (EVERYWHERE, lambda: Section("", Alert(_gaps(statement)), top, Lede(lede(statement)))),
        (EVERYWHERE, lambda: Section("", Bullets(remarks(statement)))),
        (TERMINAL, lambda: Section("", _seats_and_repositories(statement))),
        (MAIL, lambda: Section("", _by(statement, "seat"))),
        (PDF, lambda: in_pairs(*(Section("", _by(statement, name)) for name in ("seat", "repository")))),
        (TERMINAL | PDF, lambda: Section("", _accounts(statement))),
        (EVERYWHERE, lambda: Section("", _small_print(statement))),
    )


def month_name(statement: Statement) -> str:
    return f"{statement.month.start.astimezone(statement.zone):%B %Y}"


def headline(statement: Statement) -> str:
    total, when = statement.total, f"{'so far ' * statement.is_running}in {month_name(statement)}"
    if not statement.entries:
        return f"No agent steps were recorded {when}"
    if total.cost_without_fee_usd and not total.paid_usd:
        return f"The work {when} was worth {words.usd(total.cost_usd)} at API prices"
    is_floor = total.cost_without_fee_usd or any(
        not plan.is_whole and plan.paid.by_token_usd and not statement.is_running for plan in statement.plans
    )
    return f"You paid {'at least ' * bool(is_floor)}{words.usd(total.paid_usd)} for agents {when}"


def lede(statement: Statement) -> str:
    total = statement.total
    if not total.paid_usd:
        return ""
    kinds = {"in fees": total.fee_usd, "by the token": total.by_token_usd, "beyond the plans": total.beyond_plan_usd}
    decimals = words.decimals_for(total.paid_usd)
    amounts = words.rounded_to_sum([*kinds.values()], total.paid_usd, decimals)
    parts = [f"{words.usd(usd, decimals)} {kind}" for kind, usd in zip(kinds, amounts, strict=True) if usd]
    if not total.fee_usd and not total.beyond_plan_usd and not total.cost_without_fee_usd:
        return "All of it was billed by the token."
    floor = "at least " * bool(total.unpriced_steps or statement.unseen)
    return sentences(
        f"That is {words.listed(parts)}." if parts[1:] else "",
        f"The same work would have cost {floor}{words.usd(total.cost_usd)} at API prices." if total.steps else "",
    )


def remarks(statement: Statement) -> Iterator[str]:
    plans = statement.plans
    if unknown := [plan.account.name for plan in plans if plan.paid.cost_without_fee_usd]:
        yield (
            f"No fee is set for {words.listed(unknown)}. "
            f"Add `plan_usd_a_month` under `{table_header('accounts', unknown[0])}`"
            f"{' and the others' * bool(unknown[1:])} in the settings."
        )
    for plan in [plan for plan in plans if plan.paid.fee_usd and plan.account.unknown_machines[1:]][:1]:
        yield (
            f"The transcripts of {words.listed(plan.account.unknown_machines)} name no login, so they share one fee. "
            'To say whose each machine is, add `account = "NAME"` under `[machines.MACHINE]`.'
        )
    idle = [plan for plan in plans if plan.is_whole and plan.paid.cost_usd < plan.paid.fee_usd / 2]
    for plan in idle[:3]:
        use = f"for work worth {words.usd(plan.paid.cost_usd)} at API prices" if plan.paid.steps else "and had no steps"
        yield f"{_plan(plan)} was hardly used. It cost {words.usd(plan.paid.fee_usd)}, {use}."
    tight = [plan for plan in plans if plan.stops.get("seven_day", 0) > 1 or sum(plan.stops.values()) >= _MANY_STOPS]
    for plan in tight[:3]:
        more = f", and {words.usd(plan.paid.beyond_plan_usd)} was paid beyond it" * bool(plan.paid.beyond_plan_usd)
        yield f"{_plan(plan)} kept running out. Its limits stopped work {words.times(sum(plan.stops.values()))}{more}."
    for rest, what in ((idle[3:], "Also hardly used"), (tight[3:], "Also running out")):
        if rest:
            yield f"{what}: {words.listed([plan.account.name for plan in rest], 6)}."


def _plan(plan: Plan) -> str:
    return words.capitalised(plan.account.title_of("plan"))


def _gaps(statement: Statement) -> str:
    machines = list(dict.fromkeys(gap.machine for gap in statement.unseen))
    return f"Not all of the month was seen on {words.listed(machines)}, so work may be missing." if machines else ""


def _small_print(statement: Statement) -> Footer | None:
    total = statement.total
    if not statement.entries:
        return None
    return Footer(
        [
            sentences(
                "Each fee is shared out by what its work would have cost at API prices." * bool(total.fee_usd),
                "What was billed by the token is an estimate at list prices." * bool(total.by_token_usd),
                "Credits and extra usage are estimates." * bool(total.beyond_plan_usd),
                "A + marks a figure that leaves out a fee, or steps with no price."
                * bool(total.cost_without_fee_usd or total.unpriced_steps),
                "`seatmeter statement --format csv` has every row.",
            )
        ]
    )


def _seats_and_repositories(statement: Statement) -> Table | None:
    rows = statement.by(lambda entry: (entry.seat or _UNUSED, entry.repository or ""))
    return _table(["Seat", "Repository"], rows, statement.total, 2 * _MOST_ROWS)


def _by(statement: Statement, name: str) -> Table | None:
    rows = statement.by(lambda entry: (getattr(entry, name) or _UNUSED,))
    return _table([name.capitalize()], rows, statement.total, _MOST_ROWS)


def _accounts(statement: Statement) -> Table | None:
    rows = [((plan.account.name,), plan.paid) for plan in statement.plans]
    return _table(["Account"], rows, statement.total, _MOST_ROWS) if rows[1:] else None


def _table(names: list[str], rows: Sequence[tuple[tuple[str, ...], Paid]], total: Paid, most: int) -> Table | None:
    """As printed, what was paid adds up to its total."""

    def cells(labels: Sequence[str], paid: Paid, usd: float) -> list[str]:
        lacks_fee = bool(paid.cost_without_fee_usd)
        amount = "–" if lacks_fee and not usd else words.usd(usd, 2) + "+" * lacks_fee
        return [*labels, *[""] * (len(names) - len(labels)), words.number(paid.steps), words.cost(paid), amount]

    shown = with_others(rows, most, lambda name, rest: ((name,), Paid.of(paid for _, paid in rest)))
    amounts = words.rounded_to_sum([paid.paid_usd for _, paid in shown], total.paid_usd, 2)
    lines = [cells(*row, usd) for row, usd in zip(shown, amounts, strict=True)]
    last = cells(["Total"], total, total.paid_usd) if lines[1:] else None
    table = Table([*names, "Steps", "At API prices", "Paid"], lines, len(names), last)
    return table.without_empty_columns() if lines else None
