"""This version beside an earlier one: `python -m benchmarks.release SCRATCH OTHER_SEATMETER`.

Each first runs on its own demo. The demos differ, so this version then also runs on the other's transcripts.
A quiet run is one with nothing new and nothing due.
"""

import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks.timing import SEATMETER, in_turn, row, timed

NOW = ["--now", "2026-12-23T12:00"]


def main(scratch: Path, other: str) -> None:
    timed([other, *NOW, "demo"], scratch / "other", code=None)
    timed([SEATMETER, *NOW, "demo"], scratch / "this")
    theirs, ours, copy = scratch / "other" / "demo", scratch / "this" / "demo", scratch / "copy"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(theirs, copy, ignore=shutil.ignore_patterns("postgres", "reports", "backups"))
    timed([SEATMETER, *NOW, "run"], copy)
    for home, where in ((ours, "each on its own demo"), (copy, "on the same transcripts")):
        for name, command in (("report", "report"), ("a quiet run", "run"), ("explain", "explain")):
            earlier, this = in_turn(
                partial(timed, [other, *NOW, command], theirs, code=None),
                partial(timed, [SEATMETER, *NOW, command], home),
                runs=9,
            )
            row(f"{name}, {where}", this, earlier)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), sys.argv[2])
