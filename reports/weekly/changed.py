"""What changed in how the seats are set up, what the changes that lasted came to, and what came of the advice."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from seatmeter.reports.advice.followed_up import FollowedUp
from seatmeter.reports.compare.noticed.figures import Noticed
from seatmeter.reports.compare.noticed.running_total import Lasting
from seatmeter.reports.compare.noticed.sentences import alike, name_of, told, usd_a_week
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Bullets, Note
from seatmeter.reports.layout.section import BRIEF, MAIL, Medium, Section
from seatmeter.reports.periods import Period, day_label

_LEAST_USD, _LEAST_USD_IN_FULL = 5, 1
_MOST_IN_BRIEF, _MOST_IN_FULL = 2, 6


@dataclass(frozen=True)
class Changed:
    noticed: list[Noticed]
    lasting: list[Lasting]
    followed_up: list[FollowedUp]

    def of_seats(self, seats: Collection[str]) -> "Changed":
        return Changed(
            [change for change in self.noticed if change.seat in seats],
            [each for each in self.lasting if each.shift.seat in seats],
            [own for each in self.followed_up if (own := each.of_seats(seats)).weeks],
        )

    def as_json(self) -> dict[str, Any]:
        lasting = [each for each in self.lasting if each.usd]
        return {
            "noticed": self.noticed,
            "followed_up": self.followed_up,
            "lasting": {"usd": sum(each.usd for each in lasting), "changes": lasting},
        }


def changed_section(changed: Changed, week: Period, zone: tzinfo, alone: bool, medium: Medium) -> Section:
    """A mail and the short answer have only what is worth $5 a week. The others have $1, and every new model."""
    in_full, groups = medium not in MAIL | BRIEF, alike(changed.noticed)
    least = _LEAST_USD_IN_FULL if in_full else _LEAST_USD
    groups = [each for each in groups if abs(usd_a_week(each)) >= least or (in_full and each[0].kind == "model")]
    most = _MOST_IN_FULL if in_full else _MOST_IN_BRIEF
    rest = f"`seatmeter change list` has {words.count(len(groups) - most, 'more change')}." if groups[most:] else ""
    return Section(
        "What changed" if groups else "Earlier changes",
        *(told(group, zone, week, alone, in_full) for group in groups[:most]),
        Note(rest),
        _running_total(changed.lasting, week, zone),
        obvious=not groups,
    )


def followed_up_section(changed: Changed, weeks_back: int, alone: bool, medium: Medium) -> Section:
    """A mail has room for the one that moved most."""
    # Where the seats that had most of a finding were away, or hardly worked, what is left of it shows nothing.
    shown = [
        each for each in changed.followed_up if each.before_usd >= _LEAST_USD and each.expected_usd >= _LEAST_USD / 2
    ]
    if medium in MAIL | BRIEF:
        shown = [each for each in shown if each.has_moved][:1] or shown[:1]
    title = "Last week's advice" if weeks_back == 1 else "Earlier advice"
    if shown[1:]:
        return Section(title, Bullets(f"{words.capitalised(each.phrase(alone))}." for each in shown))
    return Section("", f"{title}: {shown[0].phrase(alone)}." if shown else None)


def _running_total(lasting: Sequence[Lasting], week: Period, zone: tzinfo) -> str:
    """It is left out while it would only repeat this week's changes."""
    usd = sum(each.usd for each in lasting)
    priced = [each for each in lasting if each.usd]
    if all(each.shift.at >= week.start for each in priced) or abs(usd) < _LEAST_USD:
        return ""
    by_name = defaultdict(list)
    for each in priced:
        by_name[name_of(each.shift)].append(each)
    name = max(by_name, key=lambda name: usd * sum(each.usd for each in by_name[name]))
    largest = f"{name} since {day_label(min(each.shift.at for each in by_name[name]).astimezone(zone))}"
    came_to = f"{'saved' if usd < 0 else 'added'} {words.rough_usd(abs(usd))} in this week"
    if len(by_name) == 1:
        return f"{words.capitalised(largest)} {came_to}."
    return f"The changes that still hold {came_to}, led by {largest}."
