"""How many changes are noticed, how well they are priced, and how many are false: `python -m benchmarks.noticing`.

Each made-up seat works steadily for four weeks, and changes one thing at a random hour of the fifth.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, timedelta
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks.real_weeks import loaded
from benchmarks.setups import SONNET, START, Seat, Setup
from seatmeter.reports.compare.noticed.figures import Setups
from seatmeter.reports.periods import Period

WEEKS = [Period(START + timedelta(weeks=week), START + timedelta(weeks=week + 1)) for week in range(5)]
# Each kind has the setup on one side, what differs on the other, and whether the seat may keep one context for good.
CHANGES = {
    "model": (Setup(), {"model": SONNET}, [False, True]),
    "effort": (Setup(), {"effort": "high"}, [False, True]),
    "speed": (Setup(), {"fast": True}, [False, True]),
    "cache_lifetime": (Setup(), {"hour": False}, [False, True]),
    "compaction": (Setup(), {"compact_at": 167_000}, [True]),
    "boot": (Setup(), {"boot": 22_000}, [False]),
    "server": (Setup(), {"server": 9000}, [False]),
    "version": (Setup(), {"boot": 38_000, "release": 2}, [False]),
}


def write_seat(folder, name, kind, random):
    """Returns what the change added to the last week, what it would have added to all of it, and the week's cost."""
    before, differences, styles = CHANGES[kind]
    before, after = random.sample([before, replace(before, **differences)], 2)
    seat = Seat(name, random.random(), random.choice(styles), random.choice([4, 6, 8]))
    at = WEEKS[-1].start + timedelta(random.randrange(5), hours=random.uniform(8, 18))
    usd = {}
    for moment in (WEEKS[-1].end, WEEKS[-1].start, at):
        records, costs = seat.work(len(WEEKS), before, after, moment)
        usd[moment] = sum(cost for time, cost in costs if time >= WEEKS[-1].start)
    (folder / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    never = usd[WEEKS[-1].end]
    return usd[at] - never, usd[WEEKS[-1].start] - never, never


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seats", type=int, default=96)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random, kinds = Random(options.seed), dict(zip((f"seat{n}" for n in range(options.seats)), cycle(CHANGES)))
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "team", "projects", "-work")).mkdir(parents=True)
        truths = {name: write_seat(folder, name, kind, random) for name, kind in kinds.items()}
        with loaded([Path(scratch, "team")]) as installation:
            *steady, last = (Setups.read(installation.db, week, UTC).new() for week in WEEKS[1:])
    print(f"False changes: {sum(map(len, steady))} in {len(steady) * len(kinds)} steady seat-weeks")
    tallies = defaultdict(Counter)
    for seat, (usd, usd_a_week, cost) in truths.items():
        # A routine update that falls on the same night as a change of the boot cannot be told from its cause.
        allowed = {kinds[seat], "version" if kinds[seat] == "boot" else None}
        found = [change for change in last if change.seat == seat and change.kind in allowed]
        for row in (kinds[seat], "all"):
            tallies[row]["others"] += sum(change.seat == seat for change in last) - len(found[:1])
            if abs(usd) >= 0.05 * cost:
                tallies[row].update(changes=1, noticed=bool(found))
                for change in found[:1]:
                    tallies[row]["priced"] += abs((change.usd or 0) / usd - 1) <= 0.15
                    tallies[row]["a_week"] += abs((change.usd_a_week or 0) / usd_a_week - 1) <= 0.15
            if abs(usd_a_week) >= 0.05 * cost:
                tallies[row].update(at_pace=1, of_those=bool(found))
    columns = ("changes", "noticed", "priced", "a_week", "at_pace", "of_those", "others")
    print(f"{'':16}", *(f"{column:>9}" for column in columns))
    for row in (*CHANGES, "all"):
        print(f"{row:16}", *(f"{tallies[row][column]:9}" for column in columns))
    print(
        "`changes` moved their week's cost by 5%. Of those, `priced` were noticed and within 15% of the truth, and",
        "`a_week` within 15% of what a whole week would have come to. `at_pace` would move a whole week by 5%, and",
        "`of_those` were noticed. `others` are further changes that were told in that week.",
        sep="\n",
    )


if __name__ == "__main__":
    main()
