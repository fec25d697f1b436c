"""Times whole processes, in scratch folders of their own."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from seatmeter.errors import OUTSTANDING

SEATMETER = str(Path(sys.executable).with_name("seatmeter"))


class Timing(NamedTuple):
    seconds: float
    # Of the largest process, the command's workers and the Postgres that it started included.
    megabytes: float


def timed(command: list[object], home: Path, client: Path | None = None) -> Timing:
    """`client` is the folder of Codex if it has sessions/, and else of Claude Code."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("SEATMETER")}
    environment |= {"HOME": str(home.parent), "SEATMETER_HOME": str(home), "TZ": "UTC"}
    environment |= {"CLAUDE_CONFIG_DIR": str(home / "claude"), "CODEX_HOME": str(home / "codex")}
    if client:
        environment["CODEX_HOME" if (client / "sessions").is_dir() else "CLAUDE_CONFIG_DIR"] = str(client)
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, OUTSTANDING):
        raise subprocess.CalledProcessError(process.returncode, command)
    return Timing(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def median(timings: list[Timing]) -> Timing:
    return Timing(statistics.median(t.seconds for t in timings), max(t.megabytes for t in timings))


def in_turn(first: Callable[[], Timing], second: Callable[[], Timing], runs: int = 3) -> list[Timing]:
    """The median of each. They take turns, so that a slow minute of the machine slows both."""
    return [median(list(side)) for side in zip(*((first(), second()) for _ in range(runs)), strict=True)]


def row(name: str, timing: Timing, against: Timing | None = None) -> None:
    ratio = f"{timing.seconds / against.seconds:6.2f}x" if against else " " * 7
    base = f"of {against.seconds:.3f} s" if against else ""
    print(f"{name:<44}{timing.seconds:8.3f} s {timing.megabytes:5.0f} MB {ratio} {base}", flush=True)
