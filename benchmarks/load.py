"""`sync` beside ccusage: `python -m benchmarks.load SCRATCH CCUSAGE [KIND:GIGABYTES ...]`.

CCUSAGE is the native program that `npm install ccusage@20.0.24` brings, after one run through npx.
A kind is real, current, codex or generated. The transcripts stay in SCRATCH for the next run.
Each figure is the median of three, with a warm disk cache.
"""

import json
import os
import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks import corpus
from benchmarks.timing import SEATMETER, Timing, in_turn, median, row, timed
from tests.lines import step

INPUTS = ["real:0.5", "real:5", "current:5", "codex:5"]


def first_sync(home: Path, root: Path) -> Timing:
    shutil.rmtree(home, ignore_errors=True)
    return timed([SEATMETER, "sync"], home, root)


def later_answer(home: Path, root: Path, new_steps: int) -> Timing:
    if new_steps:
        with (root / "projects" / "new.jsonl").open("a") as file:
            file.writelines(json.dumps(step(n), separators=(",", ":")) + "\n" for n in range(new_steps))
    both = [timed([SEATMETER, *command], home, root) for command in (["sync"], ["usage", "--by", "week"])]
    return Timing(sum(t.seconds for t in both), max(t.megabytes for t in both))


def measure(scratch: Path, ccusage: str, kind: str, gigabytes: float) -> None:
    home, root = scratch / "home", scratch / f"{kind}{gigabytes:g}"
    if not root.exists():
        getattr(corpus, f"write_{kind}")(root, gigabytes)
        os.sync()
    files = [path.stat().st_size for path in root.rglob("*.json*")]
    print(f"\n{kind}: {sum(files) / 1e9:.2f} GB in {len(files):,} files")
    report = ["codex", "daily"] if kind == "codex" else ["claude", "weekly"]
    peer, first = in_turn(
        partial(timed, [ccusage, *report, "--json", "--offline"], home, root), partial(first_sync, home, root)
    )
    row(f"ccusage {' '.join(report)}", peer)
    row("first sync", first, peer)
    row("sync + usage --by week, nothing new", median([later_answer(home, root, 0) for _ in range(3)]), peer)
    if kind != "codex":
        row("sync + usage --by week, 100 new steps", median([later_answer(home, root, 100) for _ in range(3)]), peer)
        (root / "projects" / "new.jsonl").unlink()


if __name__ == "__main__":
    for name, _, size in (text.partition(":") for text in sys.argv[3:] or INPUTS):
        measure(Path(sys.argv[1]).absolute(), sys.argv[2], name, float(size))
