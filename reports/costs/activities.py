"""What the steps were. The SQL function activity_of() names each step's activity."""

from seatmeter.reports.costs.breakdown import Breakdown
from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.layout import words
from seatmeter.reports.layout.table import Table

CHORES = {
    "edit after an edit": "edits in a row",
    "git only": "git commands",
    "to-do list": "to-do lists",
    "after a failure": "steps after a failure",
}
_NAMES = CHORES | {
    "read": "reading",
    "edit": "edits",
    "test": "tests",
    "shell": "shell commands",
    "ship": "shipping",
    "answer": "replies",
    "message": "messages",
    "delegate": "delegating",
    "browser": "browsing",
    "wait": "waiting",
}
_LEAST_OF_THE_CHANGE = 0.15


def what_the_steps_were(breakdown: Breakdown, seats: Pair) -> str:
    """The two activities with the most of the change in these seats' steps, to go before the counts."""
    change = seats.after.steps - seats.before.steps
    moved = {name: after.steps - before.steps for name, before, after in breakdown.by("activity", seats.members)}
    leading = sorted(moved.keys() & _NAMES, key=lambda name: (-moved[name] * change, name))[:2]
    said = [_NAMES[name] for name in leading if moved[name] * change > _LEAST_OF_THE_CHANGE * change**2]
    if {*said} == {"edits", "edits in a row"}:
        said = ["edits"]
    return f"led by {words.listed(said)}; " if said and len(moved) > 1 else ""


def chores_table(breakdown: Breakdown, decimals: int) -> Table:
    rows = [
        [
            words.capitalised(CHORES[name]),
            words.number(after.steps),
            words.spent(after.cost_usd, decimals),
            words.spent(before.cost_usd, decimals) if before.steps else "–",
        ]
        for name, before, after in breakdown.by("activity")
        if name in CHORES and after.steps
    ]
    return Table(["Chore", "Steps", "Cost", "Before"], rows, muted=["Before"]).without_empty_columns()
