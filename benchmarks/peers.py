"""The programs that Seatmeter is timed beside. README.md says how to install them in SCRATCH/peers."""

import os
import shutil
from pathlib import Path

from benchmarks.timing import Timing, added, scratch_homes, timed_in

# Each is the native program, without the script that npm or pip puts before it.
_PROGRAMS = {
    "ccusage": ["node_modules/@ccusage/ccusage-linux-x64/bin/ccusage"],
    "codeburn": ["node_modules/node/bin/node", "node_modules/.bin/codeburn"],
    "agentsview": ["agentsview/bin/agentsview"],
}


def ccusage(scratch: Path, home: Path, root: Path) -> Timing:
    report = ["codex", "daily"] if (root / "sessions").is_dir() else ["claude", "weekly"]
    return _run(scratch, home, root, "ccusage", *report, "--json", "--offline")


def codeburn(scratch: Path, home: Path, root: Path) -> Timing:
    all_history = ["--from", "2024-01-01", "--to", "2027-12-31"]
    return _run(scratch, home, root, "codeburn", "report", "--provider", "claude", *all_history, "--format", "json")


def agentsview(scratch: Path, home: Path, root: Path) -> Timing:
    total = ["usage", "daily", "--all", "--no-sync", "--offline", "--json"]
    return added([_run(scratch, home, root, "agentsview", *command) for command in (["sync"], total)])


def _run(scratch: Path, home: Path, root: Path, program: str, *arguments: str) -> Timing:
    """The program gets a clean environment, `home` as the user's folder, and no network but loopback."""
    command = [scratch / "peers" / path for path in _PROGRAMS[program]]
    if missing := [path for path in command if not shutil.which(path)]:
        raise SystemExit(f"{missing[0]} cannot be run. benchmarks/README.md says how to install it.")
    home.mkdir(parents=True, exist_ok=True)
    environment = scratch_homes(home / "unused", root) | {"PATH": os.defpath, "DO_NOT_TRACK": "1"}
    environment |= {"CLAUDE_PROJECTS_DIR": str(root / "projects"), "AGENTSVIEW_NO_DAEMON": "1"}
    return timed_in(environment, ["unshare", "--map-root-user", "--net", f"--wd={home}", *command, *arguments])
