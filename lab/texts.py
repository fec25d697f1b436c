"""Text for the files that the agents read. It is real code, so that it has as many tokens as real code."""

import random
import sysconfig
from functools import cache
from pathlib import Path


def source_code(chars: int, seed: str) -> str:
    start = random.Random(seed).randrange(len(_library()) - chars)
    return _library()[start : start + chars]


@cache
def _library() -> str:
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-i]*.py"))
    return "".join(module.read_text("ascii", "ignore") for module in modules)
