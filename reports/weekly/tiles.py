"""The key figures under the weekly report's headline."""

from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Tile
from seatmeter.reports.weekly.figures import Report


def key_figures(report: Report) -> list[Tile]:
    total = report.shown.team.after
    if not total.steps:
        return []
    tiles = [
        Tile(words.cost(total, report.shown.decimals), "cost", _change(report, "cost_usd")),
        Tile(words.number(total.steps), "steps", _change(report, "steps")),
        Tile(words.unit_usd(total.cost_per_step), "a step", _change(report, "cost_per_step")),
        Tile(words.tokens(total.context_per_step), "tokens a step", _change(report, "context_per_step")),
    ]
    known = [(audit.used_percent, audit) for audit in report.allowance if audit.used_percent is not None]
    if known:
        used, audit = max(known, key=lambda account: account[0])
        noun = "budget" if audit.budget_usd else "allowance"
        label = f"{words.clipped(audit.owner.label, 14)} {noun}" if known[1:] else f"{noun} used"
        # 99.6% must not read as all of it.
        shown = used if audit.ledger.ran_out_at() else min(used, 99)
        tiles.append(Tile(f"{shown:.0f}%", label.strip()))
    return tiles


def _change(report: Report, figure: str) -> str:
    """A mean a step also moves when seats come, go or trade work. It shows only where the causes bear it out."""
    comparison = report.shown
    growth, steady = comparison.team.growth(figure), comparison.steady
    if growth is None or not report.compares:
        return ""
    borne_out = comparison.step_cost_change if figure == "cost_per_step" else steady.growth(figure)
    if figure.endswith("per_step") and words.change(growth) != words.change(borne_out):
        return ""
    if figure == "context_per_step" and steady.is_priced and growth * steady.bridge.context < 0:
        return ""
    return words.change(growth)
