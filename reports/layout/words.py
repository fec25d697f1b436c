"""Figures as people read them: rounded to what matters."""

import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from typing import Protocol

MINUS = "−"


def usd(amount: float, decimals: int | None = None) -> str:
    """$4,870, or $12.34 below a hundred dollars."""
    if decimals is None:
        decimals = decimals_for(amount)
    sign = MINUS if round(amount, decimals) < 0 else ""
    return f"{sign}${abs(amount):,.{decimals}f}"


def rough_usd(amount: float) -> str:
    """For an estimate, where cents would claim too much."""
    return usd(amount, 0 if abs(amount) >= 2 else 2)


class Priced(Protocol):
    @property
    def steps(self) -> int: ...
    @property
    def cost_usd(self) -> float: ...
    @property
    def unpriced_steps(self) -> int: ...


def cost(sums: Priced, decimals: int = 2) -> str:
    """Never $0 for steps with no price. A plus marks a cost that leaves some out."""
    if not sums.cost_usd and (sums.unpriced_steps or not sums.steps):
        return "unpriced" if sums.unpriced_steps else "–"
    return spent(sums.cost_usd, decimals) + "+" * bool(sums.unpriced_steps)


def spent(amount: float, decimals: int) -> str:
    """<$1 where $0 would say that nothing was."""
    least = 10.0**-decimals
    return f"<{usd(least, decimals)}" if 0 < amount < least / 2 else usd(amount, decimals)


def decimals_for(*amounts: float) -> int:
    """The decimals for amounts that are shown together."""
    return 0 if max(map(abs, amounts), default=0) >= 99.995 else 2


def signed_usd(amount: float, decimals: int | None = None) -> str:
    text = usd(amount, decimals)
    return f"+{text}" if amount > 0 and text.strip("$0.") else text


def unit_usd(amount: float | None) -> str:
    """The cost of one step or one wake-up."""
    return "–" if amount is None else usd(amount, 3 if amount < 1 else None)


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    if abs(share) < 0.005:
        return "<1%" if share > 1e-9 else "0%"
    return f"{share:,.0%}".replace("-", MINUS)


def change(fraction: float | None) -> str:
    """+9%, or 4.5× where a percentage would be hard to read."""
    if fraction is None:
        return "–"
    if fraction >= 2:
        return f"{fraction + 1:,.{0 if fraction >= 9 else 1}f}×"
    points = round(fraction * 100)
    return f"{points:+}%".replace("-", MINUS) if points else "0%"


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def growth(before: float | None, after: float | None) -> float | None:
    return after / before - 1 if before and after is not None else None


def tokens(amount: float | None) -> str:
    """510k, 25.7M, 2.26B."""
    if amount is None:
        return "–"
    amount = float(f"{amount:.3g}") if amount >= 1000 else amount
    for unit, scale in (("T", 1e12), ("B", 1e9), ("M", 1e6)):
        if amount >= scale:
            return f"{amount / scale:.3g}{unit}"
    if amount >= 1000:
        return f"{amount / 1000:.{0 if amount >= 9950 else 1}f}k"
    return f"{amount:.0f}"


def number(amount: float | None) -> str:
    return "–" if amount is None else f"{amount:,.0f}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def times(amount: int) -> str:
    return {1: "once", 2: "twice"}.get(amount, f"{amount:,} times")


def size(amount: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if amount >= scale:
            return f"{amount / scale:.1f} {unit}"
    return count(amount, "byte")


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def ago(moment: datetime | None, now: datetime) -> str:
    if moment is None:
        return "never"
    age = now - moment
    if age.total_seconds() < 90:
        return "just now"
    return f"{count(age.days, 'day') if age.days >= 2 else duration(age.total_seconds())} ago"


def listed(names: Sequence[str], most: int = 3) -> str:
    """a, b and c; or a, b and 4 others."""
    shown = [*names[: most - 1], f"{len(names) - most + 1} others"] if len(names) > most else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def seats(names: Sequence[str]) -> str:
    """One seat, two seats, or the first and how many others."""
    return listed([*map(seat_name, names)], 2)


def capitalised(text: str) -> str:
    """Unlike str.capitalize, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def rounded_to_sum(parts: Sequence[float], total: float, decimals: int) -> list[float]:
    """The parts, rounded so that as printed they add up to `total`. Negating all negates the result."""
    scale = 10**decimals
    units = [round(part * scale) for part in parts]
    while parts and (short := round(total * scale) - sum(units)):
        step = int(math.copysign(1, short))
        movable = [index for index, part in enumerate(parts) if abs(part) > 1e-9] or range(len(parts))
        units[max(movable, key=lambda index: (parts[index] * scale - units[index]) * step)] += step
    return [unit / scale for unit in units]


def clipped(name: str, longest: int = 32) -> str:
    """Cut in the middle, since paths and seat names differ at either end."""
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"


def seat_name(name: str) -> str:
    """A seat's name inside a sentence. The mark keeps a right-to-left name from turning the next figure around."""
    is_right_to_left = any(unicodedata.bidirectional(character) in ("R", "AL") for character in name)
    return clipped(name, 24) + "\u200e" * is_right_to_left


def model_name(model: str) -> str:
    """Opus 4.5 for claude-opus-4-5-20251101. Other makers' names only lose their date."""
    undated = re.sub(r"[-@](\d{8}|\d{4}-\d\d-\d\d)$", "", model)
    claude = re.fullmatch(r"claude-([a-z]+)-(\d+(?:-\d+)?)", undated)
    return f"{claude[1].capitalize()} {claude[2].replace('-', '.')}" if claude else undated


def short_context(context: str) -> str:
    """Enough of a context's id for `steps --context`."""
    session, _, agent = context.partition("/")
    id = agent or session
    # A Codex id starts with its time, so it takes 13 characters to tell apart threads of the same minute.
    return id[: 17 if id.startswith("acompact") else 13 if id[13:15] == "-7" else 8]
