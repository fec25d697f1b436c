"""A verdict in words. It says "since" and never "because": the two periods did not hold the same work."""

from datetime import tzinfo

from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.jackknife import FEWEST_UNITS, Estimate
from seatmeter.reports.compare.log import Change
from seatmeter.reports.compare.shipped import Shipped
from seatmeter.reports.compare.verdict import SMALLEST_CHANGE, Verdict
from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.layout import words
from seatmeter.reports.periods import day_label

# For a headline, and for a table's cell.
_LABELS = {
    "cheaper": ("cheaper since", "cheaper"),
    "dearer": ("dearer since", "dearer"),
    "no_clear_change": ("no clear change", "no clear change"),
    "too_early": ("too early to tell", "too early"),
    "too_little": ("too little to go by", "too little data"),
    "coverage": ("no verdict, since data is missing", "incomplete"),
    "prices": ("no verdict, since prices are missing", "unpriced"),
}
# The bridge's causes that change what a step costs. New prices are not among them, as the verdict leaves those out.
_STEP_CAUSES = (
    "context",
    "rebuilds",
    "new_input",
    "output",
    "models",
    "agents",
    "cache_lifetime",
    "fast_mode",
    "long_context",
)
_WORTH_NAMING = 0.3
_FEWEST_COMMITS = 8


def label_of(assessment: Assessment, is_running: bool, short: bool = False) -> str:
    """It is only too early if waiting could still bring a verdict."""
    outcome: str = assessment.verdict
    if assessment.lacks in ("coverage", "prices"):
        outcome = assessment.lacks
    elif outcome == "too_early" and not (is_running or assessment.more_days_needed):
        outcome = "too_little"
    return _LABELS[outcome][short]


def change_headline(change: Change, label: str, zone: tzinfo) -> str:
    what = f"Your change “{change.text}”" if isinstance(change.id, int) else change.text
    return f"{what} ({day_label(change.at.astimezone(zone))}): {label}"


def verdict_sentence(assessment: Assessment, seat: str | None, shipped: Shipped, bridge: Comparison | None) -> str:
    """Without `bridge`, it names neither a cause nor the change in the number of steps."""
    cost = assessment.cost_per_working_step
    if cost.change is None:
        return _what_is_lacking(assessment, seat)
    said = f"{f'For {seat}, each' if seat else 'Each'} working step cost {_moved(cost.change)}"
    if cost.low is None or cost.high is None:
        return f"{said}{' so far' * bool(assessment.more_days_needed)}. {_what_is_lacking(assessment, seat)}"
    if assessment.verdict == "no_clear_change":
        doubt = "could be chance" if cost.low <= 0 <= cost.high else "is within the work's usual drift"
        return f"{said}{f', which {doubt}' * bool(round(cost.change, 2))} ({interval(cost)}).{_matched(assessment)}"
    if assessment.is_matched:
        return (
            f"{said}, which alone could be chance ({interval(cost)}).{_matched(assessment)} "
            f"For this much work, that {'saves' if cost.change < 0 else 'adds'} about {_worth(assessment)} a week."
        )
    nearer, further = sorted((abs(cost.low), abs(cost.high)))
    steps = assessment.working_steps.change or 0
    sentences = [
        f"{said} ({words.percent(nearer)} to {words.percent(further)})",
        f", and there were {words.percent(abs(steps))} {'more' if steps > 0 else 'fewer'} of them"
        * (bridge is not None and abs(steps) >= 0.02),
        f". For this much work, that {'saves' if cost.change < 0 else 'adds'} about {_worth(assessment)} a week.",
        _largest_cause(assessment, bridge) if bridge else "",
        _caveat(assessment, shipped),
    ]
    return "".join(sentences)


def control_sentence(control: Assessment, verdict: Verdict) -> str:
    cost = control.deciding
    if cost.change is None or control.verdict == "too_early":
        return "The untouched seats give too little to compare with."
    said = f"In the untouched seats, a working step cost {_moved(cost.change)} ({interval(control.deciding)})"
    if control.verdict == verdict and verdict != "no_clear_change":
        return f"{said}, so something else may be at work."
    return f"{said}."


def _matched(assessment: Assessment) -> str:
    cost = assessment.cost_per_matched_step
    if cost.change is None:
        return ""
    return f" Matched by the size of its history, a step cost {_moved(cost.change)} ({interval(cost)})."


def interval(cost: Estimate) -> str:
    return "–" if cost.low is None else f"{words.change(cost.low)} to {words.change(cost.high)}"


def _moved(change: float) -> str:
    if round(change, 2) == 0:
        return "the same"
    return f"{words.percent(abs(change))} {'less' if change < 0 else 'more'}"


def _worth(assessment: Assessment) -> str:
    """To two figures, which is as much as the interval supports."""
    worth = float(f"{abs(assessment.usd_a_week or 0):.2g}")
    return words.usd(worth, 0 if worth >= 10 else 2)


def _largest_cause(assessment: Assessment, comparison: Comparison) -> str:
    """It is taken from the bridge, so that the two agree, and is named only if it explains a fair part."""
    cost, steady = assessment.cost_per_working_step, comparison.steady
    moved_usd = ((cost.after or 0) - (cost.before or 0)) * min(steady.before.steps, steady.after.steps)
    cause = next((c for c in comparison.causes if c.cause in _STEP_CAUSES and c.usd * moved_usd > 0), None)
    if not cause or not cause.reason or cause.usd / moved_usd < _WORTH_NAMING:
        return ""
    return f" The largest cause was {cause.label.lower()}{f' ({cause.evidence})' * bool(cause.evidence)}."


def _caveat(assessment: Assessment, shipped: Shipped) -> str:
    """Cheaper steps can simply be more steps, or ship less. Dearer ones can do more."""
    step = assessment.cost_per_working_step.change or 0
    commit, wake_up = shipped.cost_per_commit.change, assessment.cost_per_working_wake_up.change
    if commit is not None and min(shipped.commits.before or 0, shipped.commits.after or 0) >= _FEWEST_COMMITS:
        if commit * step < 0 and abs(commit) >= SMALLEST_CHANGE:
            bought = "less" if commit > 0 else "more"
            counts = f"{words.number(shipped.commits.after)} against {words.number(shipped.commits.before)}"
            return f" But each of the agents' commits ({counts}) cost {_moved(commit)}, so the money shipped {bought}."
        if commit / step >= 0.5:
            return ""
    if wake_up is None or wake_up / step >= 0.5:
        return ""
    steps, gain, work = ("more", "saving", "more") if step < 0 else ("fewer", "rise", "less")
    if wake_up * step > 0 and abs(wake_up) >= SMALLEST_CHANGE:
        return f" But each prompt or message took {steps} steps, so handling one cost only {_moved(wake_up)}."
    return (
        f" But each prompt or message took {steps} steps and cost {_moved(wake_up)}, so the {gain} is real only if "
        f"each now gets {work} done."
    )


def _only(units: int) -> str:
    return f"only {units}" if units else "none"


def _what_is_lacking(assessment: Assessment, seat: str | None) -> str:
    needs = f"A verdict needs {FEWEST_UNITS} contexts or compaction cycles on each side"
    who = f"{seat} had" if seat else "the work had"
    match assessment.lacks:
        case "coverage":
            return "Some of the work was not seen, so no change is claimed."
        case "prices":
            return f"Too many steps{f' of {seat}' * bool(seat)} have no price. `seatmeter prices` says what to do."
        case "units_before":
            return f"{needs}, and {who} {_only(assessment.units_before)} before. Waiting adds none there."
        case "units_after":
            days = assessment.more_days_needed
            pace = "this" if assessment.units_after > 1 else "the earlier"
            wait = f" That takes about {words.count(days, 'more day')} at {pace} pace." if days else ""
            return f"{needs}, and {who} {_only(assessment.units_after)} after.{wait}"
        case "common_seat":
            return "No seat worked in both periods, so there is nothing to set side by side."
        case _:
            return "Too few steps cost anything to go by."
