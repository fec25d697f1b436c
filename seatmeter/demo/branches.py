"""The made-up team's branches. Each repository has one a working day, which its builder, tester and reviewer share."""

from datetime import date, timedelta
from typing import NamedTuple

_TOPICS = {
    "shop-api": ("fix/cart-rounding", "feature/refunds", "fix/tax-zones", "feature/gift-cards", "chore/stock-sync"),
    "shop-web": ("feature/checkout", "fix/basket-badge", "feature/saved-cards", "fix/search-focus"),
    "shop-docs": ("docs/payments", "docs/returns", "docs/webhooks"),
}
_FRIDAY = 4


class Branch(NamedTuple):
    name: str
    # The number of the pull request that is opened at the end of the day, if one is.
    pull_request: int | None = None


MAIN = Branch("main")


def branch_on(project: str, day: date, first_day: date) -> Branch:
    """Weekends go on with Friday's branch. `first_day` is a Monday."""
    if project not in _TOPICS:
        return MAIN
    weeks, weekday = divmod((day - first_day) // timedelta(days=1), 7)
    index = 5 * weeks + min(weekday, _FRIDAY)
    topics = _TOPICS[project]
    number = 75 * len(topics) + index
    return Branch(f"{topics[index % len(topics)]}-{index + 101}", number if weekday <= _FRIDAY else None)


def remote_of(cwd: str) -> str:
    return f"https://git.example.com/acme/{cwd.rpartition('/')[2]}"
