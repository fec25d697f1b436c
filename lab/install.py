"""Installs the clients, and what the mock model counts tokens with, into the lab's folder."""

import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from lab.clients.run import Run

_VOCABULARIES = ("@anthropic-ai/tokenizer@0.0.4", "js-tiktoken@1.0.21")
_COUNTER = "tiktoken==0.14.0"


def install(folder: Path, clients: Iterable[type[Run]], instead: Iterable[str]) -> None:
    """A package in `instead` takes the place of the pinned one of the same name."""
    pinned = [*_VOCABULARIES, *(client.package for client in clients)]
    packages = {package.rpartition("@")[0]: package for package in (*pinned, *instead)}
    npm = [
        "npm",
        "install",
        f"--prefix={folder / 'npm'}",
        "--save-exact",
        "--no-audit",
        "--no-fund",
        "--loglevel=error",
    ]
    subprocess.run([*npm, *packages.values()], check=True, stdout=sys.stderr)
    if not (folder / "python").exists():
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "-t", folder / "python", _COUNTER], check=True)
