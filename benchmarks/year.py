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
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        found = simulate(Path(folder), random_plan(options.weeks, options.seed), options.seed)
    for name, count in found.counts.items():
        print(f"{name:<28}{count:>8,}")
    print(*found.faults or ["No faults."], sep="\n")
    sys.exit(bool(found.faults))


if __name__ == "__main__":
    main()
