"""This version beside an earlier one: `python -m benchmarks.release SCRATCH OTHER_SEATMETER`.

Each runs on its own demo. A quiet run is one with nothing new and nothing due.
"""

import sys
from functools import partial
from pathlib import Path

from benchmarks.timing import SEATMETER, in_turn, row, timed

NOW = ["--now", "2026-12-23T12:00"]


def main(scratch: Path, other: str) -> None:
    homes = {other: scratch / "other", SEATMETER: scratch / "this"}
    for program, home in homes.items():
        timed([program, *NOW, "demo"], home)
    for name, command in (("the demo's report", "report"), ("a quiet run", "run"), ("explain", "explain")):
        runs = [partial(timed, [program, *NOW, command], home / "demo") for program, home in homes.items()]
        earlier, this = in_turn(*runs, runs=9)
        row(name, this, earlier)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), sys.argv[2])
