"""What is missing from the data, counted and named, so that it never looks like a saving."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.costs.coverage import Unseen
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Bullets
from seatmeter.reports.layout.section import HTML_MAIL, Medium, Section
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class Gap:
    kind: str
    machine: str | None
    text: str
    count: int = 1
    # A rough figure for what is missing, where there is one.
    estimated_usd: float | None = None


def as_gaps(unseen: Sequence[Unseen]) -> list[Gap]:
    return [Gap("silent_machine" if each.cause == "silent" else each.cause, each.machine, each.text) for each in unseen]


def other_gaps(db: Connection, comparison: Comparison) -> list[Gap]:
    return [*_unpriced(comparison), *_unread(db, comparison), *_unseen_runs(db, comparison.after, None)]


def own_gaps(db: Connection, own: Comparison, teams: Sequence[Gap]) -> list[Gap]:
    """`own` is of some seats. A file that was not read may be a colleague's, so its path is left out."""
    machines = {part.name for part in own.breakdown.by("machine")}
    unread = [
        Gap(gap.kind, gap.machine, f"{gap.machine}: {words.count(gap.count, noun)} could not be read.", gap.count)
        for gap in teams
        if gap.machine in machines and (noun := {"skipped_lines": "line", "unreadable_file": "file"}.get(gap.kind))
    ]
    return [*_unpriced(own), *unread, *_unseen_runs(db, own.after, own.team.members)]


def _unpriced(comparison: Comparison) -> Iterator[Gap]:
    for model, before, after in comparison.breakdown.by("model"):
        if before.unpriced_steps or after.unpriced_steps:
            earlier = f" ({before.unpriced_steps:,} in the period before)" if before.unpriced_steps else ""
            text = f"{model} has no price, so the cost leaves out {words.count(after.unpriced_steps, 'step')}{earlier}."
            yield Gap("unpriced_model", None, text, after.unpriced_steps)


def _unread(db: Connection, comparison: Comparison) -> Iterator[Gap]:
    both = Period(comparison.before.start, comparison.after.end)
    for row in db.execute(sql_file("reports/damaged_lines"), vars(both)):
        text = (
            f"{row.machine}: skipped {words.count(row.lines, 'damaged line')} in {words.count(row.files, 'file')}, "
            f"starting at line {row.first_line} of {_tail(row.first_path)}."
        )
        yield Gap("skipped_lines", row.machine, text, row.lines)
    for machine, paths in db.execute(
        "select machine, unreadable from machine where unreadable <> '{}' and not retired order by machine"
    ):
        text = f"{machine}: could not read {words.count(len(paths), 'file')}, starting with {_tail(paths[0])}."
        yield Gap("unreadable_file", machine, text, len(paths))


def _tail(path: str) -> str:
    return "/".join(PurePosixPath(path).parts[-2:])


def _unseen_runs(db: Connection, period: Period, seats: Collection[str] | None) -> Iterator[Gap]:
    asked = vars(period) | {"seats": None if seats is None else list(seats)}
    rows = db.execute(sql_file("reports/runs_without_transcript"), asked).fetchall()
    # A run with no token count is taken to be like those that have one.
    usual_usd = sum(row.usd for row in rows) / (sum(row.reported for row in rows if row.usd) or 1)
    for row in rows:
        if row.reported:
            used = f", and used at least {words.tokens(row.tokens)} tokens"
            worth = f", worth roughly {words.rough_usd(row.usd)}" if row.usd >= 0.005 else ""
            text = f"{row.machine}: {words.count(row.reported, 'subagent run')} left no transcript{used}{worth}."
            yield Gap("subagent_without_transcript", row.machine, text, row.reported, row.usd or None)
        if row.silent:
            usd = row.silent * usual_usd
            worth = f" Going by the other runs, that is roughly {words.rough_usd(usd)}." if usd >= 0.005 else ""
            text = f"{row.machine}: {words.count(row.silent, 'subagent')} left neither steps nor a token count.{worth}"
            yield Gap("agent_without_trace", row.machine, text, row.silent, usd or None)


def gaps_section(gaps: Sequence[Gap], notes: Sequence[str] = ()) -> Section:
    more = [f"And {words.count(len(gaps) - 20, 'more gap')}, listed in the JSON."] if gaps[20:] else []
    return Section("What is missing from the data", Bullets([*(gap.text for gap in gaps[:20]), *more, *notes]))


def list_prices(medium: Medium, has_pdf: bool = True, fees_usd: float | None = None) -> str:
    """The last words of a mail."""
    pdf = "attached PDF" if medium is HTML_MAIL else "PDF"
    cost = "Cost is an estimate at API list prices."
    if fees_usd:
        cost = f"These dollars are API list prices. The plans cost {words.rough_usd(fees_usd)} a month."
    return cost + f" The {pdf} has the detail." * has_pdf
