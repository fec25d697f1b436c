"""The week's cost by repository, model and the like, in one line for each."""

from collections.abc import Callable, Iterator, Sequence

from seatmeter.reports.costs.breakdown import Slice, SliceTotals
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Terms
from seatmeter.reports.layout.section import Section
from seatmeter.reports.layout.table import with_others
from seatmeter.reports.weekly.figures import Report

# A listing is left out unless its rows after the first hold this much of a week.
_WORTH_LISTING = 0.05
_MOST_ROWS = 5
_TRIGGERS = {"human": "a person", "spawn": "a subagent's task"}


def listings_section(report: Report) -> Section:
    lines = [*_dimensions(report), *_skills(report)]
    return Section("Other ways to divide the cost", Terms(lines))


def _dimensions(report: Report) -> Iterator[tuple[str, str]]:
    team, seats = report.comparison.team, {seat.name for seat in report.comparison.seats}
    dimensions: dict[str, tuple[str, Callable[[str], str]]] = {
        "repository": ("Repository", str),
        "model": ("Model", words.model_name),
        "effort": ("Effort", str),
        "runtime": ("Runtime", lambda name: report.comparison.breakdown.clients[name].title),
        "machine": ("Machine", str),
        "trigger": ("Woken by", lambda name: _TRIGGERS.get(name, name.replace("_", " "))),
    }
    for dimension, (title, name_of) in dimensions.items():
        slices = report.comparison.breakdown.by(dimension)
        rest = Slice.sum_of("", slices[1:])
        is_worth_it = (
            rest.after.cost_usd > _WORTH_LISTING * team.after.cost_usd
            or rest.before.cost_usd > _WORTH_LISTING * team.before.cost_usd
            or (dimension == "model" and rest.after.unpriced_steps)
        )
        if is_worth_it and {part.name for part in slices} != seats:
            yield title, _line(report, [part._replace(name=name_of(part.name)) for part in slices], True)


def _skills(report: Report) -> Iterator[tuple[str, str]]:
    skills = report.bought.skills
    if sum(skill.cost_usd for skill in skills) > _WORTH_LISTING * report.comparison.team.after.cost_usd:
        slices = [
            Slice(row.name, SliceTotals(), SliceTotals(row.steps, row.cost_usd, row.unpriced_steps)) for row in skills
        ]
        yield "Skill or command", _line(report, slices, False)


def _line(report: Report, slices: Sequence[Slice], compares: bool) -> str:
    """shop-web $221 (was $203) · shop $120 (was $399) · 3 others $140 (was $104)"""
    decimals, said = report.comparison.decimals, []
    compares = compares and report.is_comparable and bool(report.comparison.team.before.steps)
    for name, *sides in with_others(slices, _MOST_ROWS, Slice.sum_of):
        before, after = (words.cost(side, decimals).replace("–", "none") for side in sides)
        if compares or after != "none":
            said.append(f"{words.clipped(name, 28)} {after}" + (f" (was {before})" if compares else ""))
    return " · ".join(said)
