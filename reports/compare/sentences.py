"""A verdict in words. It says "since" and never "because": the two periods did not hold the same work."""

from datetime import tzinfo

from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.jackknife import FEWEST_UNITS
from seatmeter.reports.compare.log import Change
from seatmeter.reports.compare.verdict import SMALLEST_CHANGE, Verdict
from seatmeter.reports.layout import words
from seatmeter.reports.periods import day_label

LABELS = {
    "cheaper": "cheaper since",
    "dearer": "dearer since",
    "no_clear_change": "no clear change",
    "too_early": "too early to tell",
}


def change_headline(change: Change, label: str, zone: tzinfo) -> str:
    return f"Your change “{change.text}” ({day_label(change.at.astimezone(zone))}): {label}"


def verdict_sentence(assessment: Assessment, seat: str | None) -> str:
    who = seat or "the team"
    subject = f"Cost per working step for {who}"
    cost = assessment.cost_per_working_step
    if cost.change is None:
        return _what_is_lacking(assessment, who)
    if cost.low is None or cost.high is None:
        so_far = " so far" if assessment.lacks == "units_after" else ""
        return f"{subject} {_moved(cost.change)}{so_far}. {_what_is_lacking(assessment, who)}"
    if assessment.verdict == "no_clear_change":
        if round(cost.change, 2) == 0:
            return f"{subject} held steady ({interval(assessment)})."
        doubt = "could be chance" if cost.low <= 0 <= cost.high else "is within the work's usual drift"
        return f"{subject} {_moved(cost.change)}, which {doubt} ({interval(assessment)})."
    nearer, further = sorted((abs(cost.low), abs(cost.high)))
    sure = f"({words.percent(nearer)} to {words.percent(further)})"
    steps, said = assessment.working_steps.change or 0, f"{subject} {_moved(cost.change)} {sure}"
    if abs(steps) >= 0.02:
        said = (
            f"{seat or 'The team'} took {words.percent(abs(steps))} {'more' if steps > 0 else 'fewer'} working steps, "
            f"each {words.percent(abs(cost.change))} {'cheaper' if cost.change < 0 else 'dearer'} {sure}"
        )
    return f"{said}{_context(assessment)}: worth about {_worth(assessment)} a week{_caveat(assessment)}."


def control_sentence(control: Assessment, verdict: Verdict) -> str:
    cost = control.cost_per_working_step
    if cost.change is None or control.verdict == "too_early":
        return "The untouched seats have too little work to serve as a control."
    said = f"On the untouched seats, cost per working step {_moved(cost.change)} ({interval(control)})"
    if control.verdict == verdict != "no_clear_change":
        return f"{said}, so something else may be at work."
    return f"{said}."


def interval(assessment: Assessment) -> str:
    cost = assessment.cost_per_working_step
    return "–" if cost.low is None else f"{words.change(cost.low)} to {words.change(cost.high)}"


def _moved(change: float) -> str:
    if round(change, 2) == 0:
        return "held steady"
    return f"{'fell' if change < 0 else 'rose'} {words.percent(abs(change))}"


def _worth(assessment: Assessment) -> str:
    """To two figures, which is as much as the interval supports."""
    worth = float(f"{abs(assessment.usd_a_week or 0):.2g}")
    return words.usd(worth, 0 if worth >= 10 else 2)


def _context(assessment: Assessment) -> str:
    before, after, change = assessment.context_per_step
    if not change or abs(change) < SMALLEST_CHANGE:
        return ""
    return f", as its context {'fell' if change < 0 else 'grew'} from {words.tokens(before)} to {words.tokens(after)}"


def _caveat(assessment: Assessment) -> str:
    """Cheaper steps can simply be more steps."""
    step, wake_up = assessment.cost_per_working_step.change, assessment.cost_per_working_wake_up.change
    if not step or wake_up is None or wake_up / step >= 0.5:
        return ""
    moved = _moved(wake_up)
    if wake_up * step > 0 and round(wake_up, 2):
        moved = moved.replace(" ", " only ")
    return f", but cost per working wake-up {moved}"


def _what_is_lacking(assessment: Assessment, who: str) -> str:
    needs = f"A verdict needs {FEWEST_UNITS} contexts or compaction cycles on each side"
    match assessment.lacks:
        case "prices":
            return f"Too many steps of {who} have no price. Add their model's rates to the settings."
        case "units_before":
            return f"{needs}, and {who} had {assessment.units_before or 'none'} before. Waiting adds none there."
        case "units_after":
            days = assessment.more_days_needed
            pace = "this" if assessment.units_after > 1 else "the earlier"
            wait = f": about {words.count(days, 'more day')} at {pace} pace" if days else ""
            return f"{needs}, and {who} has had {assessment.units_after or 'none'} since{wait}."
        case "common_seat":
            return "No seat worked in both periods, so there is nothing to set side by side."
        case _:
            return f"Too few steps of {who} cost anything to go by."
