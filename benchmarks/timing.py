"""Times whole processes, in scratch folders of their own."""

import argparse
import atexit
import ctypes
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from seatmeter.errors import OUTSTANDING
from tests.scratch import impersonal_environment

SEATMETER = str(Path(sys.executable).with_name("seatmeter"))
CHECKOUT = Path(__file__).parents[1]
_PR_SET_CHILD_SUBREAPER = 36


class Timing(NamedTuple):
    seconds: float
    # These two cover the command's workers and the Postgres that it started. Memory is that of the largest process.
    cpu_seconds: float
    megabytes: float
    output: str


class Options(NamedTuple):
    scratch: Path
    parts: list[str]
    only: str
    runs: int
    size: float

    def wants(self, name: str) -> bool:
        return bool(re.search(self.only, name))

    def home(self, name: str) -> Path:
        """Checkouts share the transcripts, but not the databases, since their formats may differ."""
        return self.scratch / "homes" / CHECKOUT.name / name


def read_options(description: str, parts: Sequence[str]) -> Options:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scratch", type=Path, help="keeps the inputs for the next run")
    parser.add_argument("parts", nargs="*", default=parts, help=f"by default {' '.join(parts)}")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the rows whose names match")
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of so many, by default 3")
    parser.add_argument("--size", type=float, default=1, help="multiplies the large inputs: 0.1 makes a quick trial")
    options, start = Options(**vars(parser.parse_intermixed_args())), time.monotonic()
    atexit.register(lambda: print(f"\nThis took {time.monotonic() - start:.0f} s."))
    return options._replace(scratch=options.scratch.absolute())


def timed(
    command: Sequence[object],
    home: Path,
    client: Path | None = None,
    code: Path = CHECKOUT,
    beside_server: bool = False,
) -> Timing:
    """`code` is the checkout that Seatmeter runs from."""
    environment = impersonal_environment() | scratch_homes(home, client) | {"PYTHONPATH": str(code)}
    return timed_in(environment, command, beside_server)


def scratch_homes(home: Path, client: Path | None) -> dict[str, str]:
    """`client` is the folder of Codex if it has sessions/, and else of Claude Code."""
    environment = {"HOME": str(home.parent), "SEATMETER_HOME": str(home), "TZ": "UTC"}
    environment |= {"CLAUDE_CONFIG_DIR": str(home / "claude"), "CODEX_HOME": str(home / "codex")}
    if client:
        environment["CODEX_HOME" if (client / "sessions").is_dir() else "CLAUDE_CONFIG_DIR"] = str(client)
    return environment


def timed_in(environment: Mapping[str, str], command: Sequence[object], beside_server: bool = False) -> Timing:
    """`beside_server` is for a command whose Postgres stays up. That server's CPU time and memory are left out."""
    wait_for_others = list if beside_server else _wait_for_children
    # A command can end just before its Postgres does. This process then adopts the server, and so learns its CPU time.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    wait_for_others()
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), env=environment, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, OUTSTANDING):
            raise subprocess.CalledProcessError(process.returncode, command)
        usages = [usage, *wait_for_others()]
        megabytes = max(u.ru_maxrss for u in usages) / (1e6 if sys.platform == "darwin" else 1e3)
        output.seek(0)
        return Timing(seconds, sum(u.ru_utime + u.ru_stime for u in usages), megabytes, output.read())


def _wait_for_children() -> list[resource.struct_rusage]:
    usages = []
    with suppress(ChildProcessError):
        while True:
            usages.append(os.wait4(-1, 0)[2])
    return usages


def added(timings: Sequence[Timing]) -> Timing:
    seconds, cpu_seconds, megabytes, outputs = zip(*timings, strict=True)
    return Timing(sum(seconds), sum(cpu_seconds), max(megabytes), outputs[-1])


def median(timings: Sequence[Timing]) -> Timing:
    seconds, cpu_seconds, megabytes, outputs = zip(*timings, strict=True)
    return Timing(statistics.median(seconds), statistics.median(cpu_seconds), max(megabytes), outputs[-1])


def in_turn(*sides: Callable[[], Timing], runs: int = 3) -> list[Timing]:
    """The median of each. They take turns, so that a slow minute of the machine slows all."""
    return [median(timings) for timings in zip(*([side() for side in sides] for _ in range(runs)), strict=True)]


def row(name: str, timing: Timing, against: Timing | None = None) -> None:
    line = f"{name:<40}{timing.seconds:8.3f} s {timing.cpu_seconds:7.2f} s CPU {timing.megabytes:5.0f} MB"
    if against:
        line += f" {timing.seconds / against.seconds:7.3f}x of {against.seconds:.3f} s,"
        line += f" CPU {timing.cpu_seconds / against.cpu_seconds:.2f}x"
    print(line, flush=True)
