"""`sync` beside ccusage: `python -m benchmarks.load SCRATCH CCUSAGE [GIGABYTES]`.

CCUSAGE is the native program that `npm install ccusage@20.0.24` brings, after one run through npx.
The transcripts stay in SCRATCH for the next run. Each figure is the median of three, with a warm disk cache.
"""

import json
import os
import shutil
import sys
from pathlib import Path

from benchmarks.corpus import write_generated, write_real
from benchmarks.timing import SEATMETER, Timing, median, row, timed
from tests.lines import step

RUNS = range(3)


def corpus(scratch: Path, kind: str, gigabytes: float) -> Path:
    root = scratch / f"{kind}{gigabytes:g}"
    if not root.exists():
        {"real": write_real, "generated": write_generated}[kind](root, gigabytes)
        os.sync()
    return root


def first_sync(home: Path, root: Path) -> Timing:
    shutil.rmtree(home, ignore_errors=True)
    return timed([SEATMETER, "sync"], home, root)


def later_answer(home: Path, root: Path, new_steps: int) -> Timing:
    with (root / "projects" / "new.jsonl").open("a") as file:
        file.writelines(json.dumps(step(n), separators=(",", ":")) + "\n" for n in range(new_steps))
    both = [timed([SEATMETER, *command], home, root) for command in (["sync"], ["usage", "--by", "week"])]
    return Timing(sum(t.seconds for t in both), max(t.megabytes for t in both))


def long_line(scratch: Path, megabytes: int) -> Timing:
    root = scratch / "long"
    (root / "projects").mkdir(parents=True, exist_ok=True)
    head, tail = json.dumps(step(text="@"), ensure_ascii=False).split("@")
    with (root / "projects" / "s.jsonl").open("w", encoding="utf-8") as file:
        file.writelines([head, *["😀\\n" + "x" * 999_994] * megabytes, tail, "\n"])
    return first_sync(scratch / "home", root)


def main(scratch: Path, ccusage: str, gigabytes: float) -> None:
    home = scratch / "home"
    for kind in ("real", "generated"):
        firsts = []
        for size in (gigabytes / 10, gigabytes):
            root = corpus(scratch, kind, size)
            files = [path.stat().st_size for path in root.rglob("*.json*")]
            print(f"\n{kind}: {sum(files) / 1e9:.2f} GB in {len(files):,} files")
            pairs = [
                (timed([ccusage, "claude", "weekly", "--json", "--offline"], home, root), first_sync(home, root))
                for _ in RUNS
            ]
            peer, first = (median(list(side)) for side in zip(*pairs, strict=True))
            firsts.append(first)
            row("ccusage claude weekly", peer)
            row("first sync", first, peer)
            row("sync + usage --by week, nothing new", median([later_answer(home, root, 0) for _ in RUNS]), peer)
            row("sync + usage --by week, 100 new steps", median([later_answer(home, root, 100) for _ in RUNS]), peer)
            (root / "projects" / "new.jsonl").unlink()
        row("first sync, of a tenth of the input", firsts[1], firsts[0])
    print()
    for megabytes in (150, 300):
        row(f"first sync of one {megabytes} MB line", long_line(scratch, megabytes))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), sys.argv[2], float(sys.argv[3]) if sys.argv[3:] else 5)
