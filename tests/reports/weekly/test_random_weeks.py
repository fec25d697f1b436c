"""Holds the sentences to the figures, on weeks in which seats come and go and everything about them changes."""

import random
import re
from datetime import UTC, timedelta

import pytest

from seatmeter.reports.costs.rates import RATE_CAUSES
from seatmeter.reports.periods import week_of
from seatmeter.reports.weekly.figures import weekly_report
from seatmeter.reports.weekly.sentences import Story
from tests.lines import MONDAY, seat, step
from tests.rounds import rounds

WEEKS = rounds(30)
MODELS = ["claude-opus-4-8", "claude-opus-4-8", "claude-sonnet-4-6", "claude-haiku-4-5"]
AMOUNT = r"[+−]\$[\d,.]*\d"
PER_STEP = ("mix", "context", "rebuilds", "new_input", "output", *RATE_CAUSES)


def write_weeks(team, dice):
    choices = {"size": [20_000, 90_000, 600_000], "growth": [500, 9000], "output": [50, 4000], "model": MODELS}
    choices |= {"hour": [False, True]}
    habits = {name: {key: dice.choice(values) for key, values in choices.items()} for name in "abcd"}
    for week in range(WEEKS):
        for name in dice.sample("abcd", dice.choice([1, 2, 3, 4, 4, 4, 4])):
            habits[name] |= {key: dice.choice(values) for key, values in choices.items() if dice.random() < 0.3}
            session, usual = f"{name}{week}", dict(habits[name])
            size, growth = usual.pop("size"), usual.pop("growth")
            lines = [seat(name, session)]
            for number in range(dice.randint(1, 14)):
                read = size if dice.random() < 0.85 else 0
                at = MONDAY + timedelta(weeks=week, seconds=number)
                lines.append(step(at, session, read=read, write=size - read + growth, **usual))
                size += growth
            team.write(f"{session}.jsonl", *lines)


def dollars(text):
    return float(text.replace("−", "-").replace("$", "").replace(",", ""))


def claimed(phrase):
    """The growth that "12% fewer" or "3.5 times as much" claims."""
    if times := re.match(r"([\d.,]+) times", phrase):
        return float(times[1].replace(",", "")) - 1
    share = re.match(r"(\d+)% (\w+)", phrase)
    return int(share[1]) / 100 * (1 if share[2] == "more" else -1) if share else 0


def check_the_waterfall(story, team):
    for most in (4, 9):
        start, *causes, end = story.waterfall(most)
        assert dollars(start.amount) + sum(dollars(bar.amount) for bar in causes) == pytest.approx(dollars(end.amount))
        assert dollars(end.amount) == pytest.approx(team.after.cost_usd, abs=0.5)
        assert all(bar.cause != "others" for bar in causes[:-1])
        sizes = [abs(dollars(bar.amount)) for bar in story.causes_in_brief]
        assert sizes == sorted(sizes, reverse=True)
        for bar in causes:
            whole, parts = dollars(bar.amount), [*map(dollars, re.findall(AMOUNT, bar.detail))]
            assert all(part * whole > 0 for part in parts) and abs(sum(parts)) <= abs(whole) + 1e-9, bar
            if re.search(r"^(More|Dearer|Higher|New)|dearer|joined|came back|took more", bar.label):
                assert whole > 0, bar
            if re.search(r"^(Less|Fewer|Cheaper|Lower)|cheaper|no steps|took fewer", bar.label):
                assert whole < 0, bar
            if bar.label.split()[1] in ("steps", "history"):
                for before, after in re.findall(r"from (\d+)k? to (\d+)k?", bar.detail):
                    assert (int(after) - int(before)) * whole > 0, bar


def check_the_lede(story, comparison):
    """What it says of steps and of their cost is true, and the causes and the tiles point the same way."""
    said = re.search(r"took (?!no steps)(.*) steps, and each step cost (.*)\.", story.lede)
    assert bool(said) == (comparison.step_cost_change is not None)
    if said:
        usd = {cause.cause: cause.usd for cause in comparison.causes}
        steps, unit = map(claimed, said.groups())
        assert steps == pytest.approx(comparison.steady.growth("steps"), abs=0.021, rel=0.06)
        assert unit == pytest.approx(comparison.steady.growth("cost_per_step"), abs=0.021, rel=0.06)
        assert not steps or steps * usd["steps"] > 0
        assert not unit or unit * sum(usd.get(cause, 0) for cause in PER_STEP) > 0
        tile = story.tiles[2].change
        assert not (unit > 0 and tile.startswith("−")) and not (unit < 0 and tile.startswith("+"))


@pytest.mark.slow
def test_on_random_weeks_every_sentence_agrees_with_the_figures(team):
    team.do_without("savings")
    write_weeks(team, random.Random(14))
    now = MONDAY + timedelta(weeks=WEEKS)
    team.run("sync", now=now.isoformat())
    seen, reasons = set(), set()
    for number in range(WEEKS):
        report = weekly_report(team.db, week_of(MONDAY + timedelta(weeks=number), UTC), now, UTC)
        story, comparison = Story(report), report.comparison
        assert {s.name for s in comparison.seats if s.status == "new"} == {s.name for s in comparison.seats} - seen
        seen |= {seat.name for seat in comparison.seats}
        if number:
            difference = comparison.team.difference
            assert sum(cause.usd for cause in comparison.causes) == pytest.approx(difference)
            assert not re.search(r", up |times the" if difference < 0 else ", down ", story.subject)
            if ": " in story.subject:
                cause = next(cause for cause in comparison.causes if f": {cause.reason}" in story.subject)
                assert cause.usd / difference == max(other.usd / difference for other in comparison.causes)
                assert cause.usd / difference < 0.5 or story.subject.endswith(cause.reason)
                reasons.add(cause.cause)
            check_the_waterfall(story, comparison.team)
            check_the_lede(story, comparison)
    assert reasons >= {"started", "stopped", "steps", "context", "rebuilds", "models"}
