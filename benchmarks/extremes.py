"""`sync` on inputs of an odd shape: `python -m benchmarks.extremes SCRATCH [context] [files] [line]`."""

import json
import shutil
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from benchmarks.load import first_sync
from benchmarks.timing import SEATMETER, Timing, in_turn, row, timed
from tests.lines import prompt, step


def fresh(root: Path) -> Path:
    shutil.rmtree(root, ignore_errors=True)
    (root / "projects").mkdir(parents=True)
    return root


def append(path: Path, records: Iterable[dict]) -> None:
    with path.open("a") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def long_context(scratch: Path) -> None:
    lengths = {}

    def grow(name: str, steps: int) -> Timing:
        start = lengths.get(name, 0)
        lengths[name] = start + steps
        lines = (
            line
            for n in range(start, start + steps)
            for line in (*[prompt(n)] * (n % 20 == 0), step(n, read=30_000 + n, write=1, tools=["Read"]))
        )
        append(scratch / name / "projects" / "s.jsonl", lines)
        return timed([SEATMETER, "sync"], scratch / name / "home", scratch / name)

    for name, steps in (("short", 100), ("long", 600_000)):
        fresh(scratch / name)
        row(f"first sync of a context of {steps:,} steps", grow(name, steps))
    short, long = in_turn(partial(grow, "short", 100), partial(grow, "long", 100))
    row("100 new steps, in the long of the short", long, short)


def many_files(scratch: Path) -> None:
    root = fresh(scratch / "many")
    for n in range(1_000_000):
        folder = root / "projects" / f"project-{n // 1000}"
        if n % 1000 == 0:
            folder.mkdir()
        append(folder / f"s{n}.jsonl", [step(n, f"s{n}")])
    row("first sync of a million files", first_sync(scratch / "home", root))
    row("a later sync of them", timed([SEATMETER, "sync"], scratch / "home", root))
    shutil.rmtree(root)


def long_line(scratch: Path) -> None:
    head, tail = json.dumps(step(text="@"), ensure_ascii=False).split("@")
    for megabytes in (150, 300):
        root = fresh(scratch / "line")
        with (root / "projects" / "s.jsonl").open("w", encoding="utf-8") as file:
            file.writelines([head, *["😀\\n" + "x" * 999_994] * megabytes, tail, "\n"])
        row(f"first sync of one {megabytes} MB line", first_sync(scratch / "home", root))


if __name__ == "__main__":
    PARTS = {"context": long_context, "files": many_files, "line": long_line}
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]).absolute())
