"""Noticed changes in words: first what the change itself did, and then what moved with it."""

from collections.abc import Hashable, Sequence
from datetime import tzinfo

from seatmeter.reports.compare.jackknife import Estimate
from seatmeter.reports.compare.noticed.figures import Noticed
from seatmeter.reports.compare.noticed.habits import is_clear
from seatmeter.reports.compare.noticed.shifts import Shift
from seatmeter.reports.layout import words
from seatmeter.reports.layout.section import sentences
from seatmeter.reports.periods import Period, day_label

# On less work than this, a weekly figure is only a forecast.
_ENOUGH_OF_A_WEEK = 0.4
_CACHES = {"1h": "the one-hour cache", "5m": "the five-minute cache"}


def alike(changes: Sequence[Noticed]) -> list[list[Noticed]]:
    """The same change in several seats is told once. The group that is worth most comes first."""
    groups: dict[Hashable, list[Noticed]] = {}
    for change in changes:
        shift = change.shift
        sizes = words.tokens(shift.tokens) if shift.setting == "boot" else _limit(shift.after)
        what = (change.before, change.after) if change.kind not in ("boot", "compaction", "tool_limit") else sizes
        groups.setdefault((change.kind, shift.setting, shift.agent_type, shift.tool, what), []).append(change)
    return sorted(groups.values(), key=lambda group: -abs(usd_a_week(group)))


def usd_a_week(group: Sequence[Noticed]) -> float:
    return sum(change.usd_a_week or 0 for change in group)


def told(
    group: Sequence[Noticed], zone: tzinfo, week: Period | None = None, alone: bool = False, in_full: bool = True
) -> str:
    """Within `week` a day has its weekday's name. `in_full` adds the intervals, and the moves that cost nothing."""
    first = min(change.at for change in group)
    days = {change.at.astimezone(zone).date() for change in group}
    day = f"{min(days):%A}" if week and first >= week.start else day_label(min(days))
    versions = {change.version for change in group}
    what = f"{what_changed(group, alone)} {'on' if len(days) == 1 else 'from'} {day}"
    if len(versions) == 1 and all(versions) and (in_full or group[0].kind not in ("model", "effort")):
        what += f", with {versions.pop()}"
    elif all(change.in_other_folders for change in group):
        what += ", when the work moved to other folders"
    return sentences(f"{what}.", _worth(group, in_full), *_moved_with(group, in_full))


def what_changed(group: Sequence[Noticed], alone: bool = False) -> str:
    change, shift = group[0], group[0].shift
    seats = list(dict.fromkeys(words.seat_name(each.seat) for each in group))
    who = "You" if alone else words.listed(seats) if len(seats) < 3 else f"{len(seats)} seats"
    whose = "Your" if alone else f"{who}'" if len(seats) > 2 else f"{who}'s"
    if shift.agent_type:
        who = f"{whose} {words.clipped(shift.agent_type)} subagents"
        whose = f"{who}'"
    grew = "grew" if shift.tokens > 0 else "shrank"
    match shift.setting:
        case "model":
            return f"{who} moved from {words.model_name(str(shift.before))} to {words.model_name(str(shift.after))}"
        case "effort":
            return f"{who} moved from {shift.before} to {shift.after} effort"
        case "speed":
            return f"{who} turned fast mode {'on' if shift.after == 'fast' else 'off'}"
        case "cache_lifetime":
            return f"{who} moved to {_CACHES[str(shift.after)]}"
        case "compaction" if shift.after is None:
            return f"{who} stopped compacting at {_limit(shift.before)} tokens"
        case "compaction":
            was = f" instead of {_limit(shift.before)}" if shift.before and not group[1:] else ""
            return f"{who} began to compact at {_limit(shift.after)} tokens{was}"
        case "tool_limit":
            verb = "began to stop" if shift.after else "no longer stopped"
            return f"{whose} {words.clipped(shift.tool)} results {verb} at {_limit(shift.after or shift.before)} tokens"
        case "output":
            return f"{whose} steps began to write {_times(1 / shift.factor - 1, 'much')}"
        case "misses":
            return f"{whose} steps began to miss the cache {'more' if shift.factor < 1 else 'less'} often"
        case _ if change.kind == "server":
            moves = [
                f"{verb} {_servers(str(names))}"
                for verb, names in (("lost", change.before), ("gained", change.after))
                if names
            ]
            return f"{whose} boot {' and '.join(moves)}"
        case _ if group[1:] or _limit(shift.before) == _limit(shift.after):
            return f"{whose} boot {grew} by {words.tokens(abs(shift.tokens))} tokens"
        case _:
            return f"{whose} boot {grew} from {_limit(shift.before)} to {_limit(shift.after)} tokens"


def name_of(shift: Shift) -> str:
    """What a lasting change is called later, whichever seat made it."""
    match shift.setting:
        case "model":
            return f"the use of {words.model_name(str(shift.after))}"
        case "effort":
            return f"{shift.after} effort"
        case "speed":
            return "fast mode" if shift.after == "fast" else "doing without fast mode"
        case "cache_lifetime":
            return _CACHES[str(shift.after)]
        case "compaction":
            return f"compacting at {_limit(shift.after)} tokens" if shift.after else "compacting later"
        case "tool_limit":
            return f"{'the' if shift.after else 'doing without a'} limit on {words.clipped(shift.tool)} results"
        case _:
            return f"a {'larger' if shift.tokens > 0 else 'smaller'} boot"


def _worth(group: Sequence[Noticed], in_full: bool) -> str:
    change, usd = group[0], usd_a_week(group)
    is_estimate = change.shift.setting in ("effort", "output", "misses", "tool_limit")
    if all(each.usd_a_week is None for each in group):
        return "The logs do not show what that did to output." if is_estimate else "One of the two has no price."
    amount = f"{'saves' if usd < 0 else 'adds'} {'about ' * is_estimate}{words.rough_usd(abs(usd))} a week"
    if max(each.weeks for each in group) < _ENOUGH_OF_A_WEEK:
        so_far = words.rough_usd(abs(sum(each.usd or 0 for each in group)))
        amount = (
            f"has {'saved' if usd < 0 else 'added'} {so_far} so far, or {words.rough_usd(abs(usd))} a week if it lasts"
        )
    if change.kind == "effort":
        return f"{'Shorter' if usd < 0 else 'Longer'} output {amount}."
    said = f"That {amount}." if is_estimate else f"On the same steps, that {amount}."
    if change.kind == "cache_lifetime" and (usd < 0) == (change.after == "1h"):
        # The week's causes show the writes and the rebuilds apart, and would seem to disagree.
        writes, rebuilds = ("more", "fewer") if usd < 0 else ("less", "more")
        said = f"Writes cost {writes}, but with {rebuilds} rebuilds that {amount}."
    if abs(usd) < 0.005:
        said = "The rates are the same." if change.kind == "model" else "That made no difference to the cost."
    if change.tokenizer and in_full:
        name, more = words.model_name(str(change.after)), "more" if change.tokenizer > 0 else "fewer"
        return f"{said} {name} also counts {more} tokens for the same text, which is not priced here."
    return said


def _moved_with(group: Sequence[Noticed], in_full: bool) -> list[str]:
    """For several seats, output is that of the one where the change was worth most."""
    change, said = group[0], list[str]()
    if change.kind in ("cache_lifetime", "speed"):
        # The model cannot tell that these changed, so it did not act on them.
        return []
    each = f"In {words.seat_name(change.seat)}, each" if group[1:] else "Each"
    usd, own_usd = change.output_usd_a_week or 0, change.usd_a_week or 0
    if change.kind in ("model", "version") and is_clear(change.output) and (in_full or abs(usd) >= 0.2 * abs(own_usd)):
        verb = "takes back" if usd > 0 > own_usd else "adds" if usd > 0 else "saves"
        moved = _times(change.output.change or 0, "much") + _interval(change.output) * in_full
        said.append(f"{each} step now writes {moved}, which {verb} about {words.rough_usd(abs(usd))} a week.")
    if not group[1:] and is_clear(steps := change.steps_a_prompt) and (in_full or (steps.change or 0) * own_usd < 0):
        said.append(f"Each prompt now takes {_times(steps.change or 0, 'many')} steps{_interval(steps) * in_full}.")
    return said


def _times(change: float, much: str) -> str:
    if change >= 1:
        return f"{change + 1:.1f} times as {much}"
    return f"{words.percent(abs(change))} {'more' if change > 0 else 'less' if much == 'much' else 'fewer'}"


def _interval(move: Estimate) -> str:
    return f" ({words.change(move.low)} to {words.change(move.high)})"


def _limit(size: str | int | None) -> str:
    return words.tokens(size) if isinstance(size, int) else ""


def _servers(names: str) -> str:
    each = [words.clipped(name) for name in names.split(", ")]
    return f"the MCP server{'s' * bool(each[1:])} {words.listed(each)}"
