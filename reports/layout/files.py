"""Writes the files of a report."""

import os
from collections.abc import Mapping
from pathlib import Path


def write_files(folder: Path, files: Mapping[str, bytes | str]) -> None:
    """Makes the folder if need be. A reader sees each old file or the new one, never half of one."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        draft = folder / f".{name}.{os.getpid()}"
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(folder / name)
        finally:
            draft.unlink(missing_ok=True)
