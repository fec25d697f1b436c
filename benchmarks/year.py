"""A year in which nobody looks after Seatmeter: `python -m benchmarks.year`. tests/year.py has the made-up world."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.year import random_plan, simulate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weeks", type=int, default=52)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-faults", action="store_true", help="only weekends, leave and the like")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        found = simulate(Path(folder), random_plan(options.weeks, options.seed, not options.no_faults), options.seed)
    counts = found.counts
    if options.no_faults and counts["incomplete mails"] > 2:
        found.faults.append("Over two mails were incomplete.")
    if options.no_faults and counts["checks that gave 0"] < 0.95 * counts["checks of status"]:
        found.faults.append("`status` exited with 0 in under 95% of its checks.")
    print(*found.subjects, sep="\n")
    for name, count in [*found.problems.most_common(), *counts.items()]:
        print(f"{count:>8,}  {name}")
    print(*found.faults or ["No faults."], sep="\n")
    sys.exit(bool(found.faults))


if __name__ == "__main__":
    main()
