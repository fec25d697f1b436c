"""Which part of a seat's history grew or shrank between two periods."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from seatmeter.reports.costs.contents import Content
from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.layout import words


def changed_history(seats: Sequence[Pair], before: Sequence[Content], after: Sequence[Content]) -> dict[str, str]:
    """By seat, a phrase such as "mostly files read", or "led by boot and prompts"."""
    steady = {seat.name: seat for seat in seats if seat.is_steady}
    changes: dict[str, Counter[str]] = defaultdict(Counter)
    for contents, side, sign in ((before, "before", -1), (after, "after", 1)):
        for content in contents:
            if seat := steady.get(content.seat):
                changes[seat.name][content.group] += sign * content.carried_tokens / getattr(seat, side).steps
    phrases = {}
    for name, by_group in changes.items():
        whole = sum(by_group.values()) or 1
        shares = sorted(
            ((tokens / whole, group) for group, tokens in by_group.items() if group != "other"), reverse=True
        )
        if shares and shares[0][0] > 0.5:
            phrases[name] = f"mostly {shares[0][1]}"
        elif groups := [group for share, group in shares[:2] if share > 0.15]:
            phrases[name] = f"led by {words.listed(groups)}"
    return phrases
