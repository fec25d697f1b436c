"""The clients run only in a network namespace that has nothing but loopback, and with none of the user's variables."""

import os
import shutil
import socket
import sys
from pathlib import Path
from typing import NoReturn

_MARK = "LAB_IS_ISOLATED"


def is_isolated() -> bool:
    return _MARK in os.environ and [name for _, name in socket.if_nameindex()] == ["lo"]


def start_again_isolated(folder: Path) -> NoReturn:
    node = Path(shutil.which("node") or "node").parent
    environment = {
        _MARK: "1",
        "PATH": f"{node}:/usr/bin:/bin:/usr/sbin",
        "LANG": "C.UTF-8",
        "PYTHONPATH": f"{Path(__file__).parents[1]}:{folder / 'python'}",
        **dict.fromkeys(("HOME", "SEATMETER_HOME"), str(folder / "hub")),
        **dict.fromkeys(("CLAUDE_CONFIG_DIR", "CODEX_HOME"), str(folder / "hub" / "none")),
    }
    as_a_user = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
    with_loopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    command = ["unshare", "--net", *as_a_user, *with_loopback, sys.executable, "-m", "lab", *sys.argv[1:]]
    os.execvpe("unshare", [*command, "--folder", str(folder)], environment)
