"""Turns globs of folders, such as `~/personal/*`, into regular expressions."""

import fnmatch
import os
import re
from collections.abc import Callable, Sequence

# The home folder of another machine is not known here, so `~` stands for any usual one.
_ONE_NAME = "\0"
_HOMES = ("/root", "/home/\0", "/\0/home/\0", "/Users/\0", "?:/Users/\0", "/mnt/?/Users/\0")
_GLOB_PART = re.compile(r"\*+|\[!?[^]]+]|.", re.DOTALL)


def folder_pattern(globs: Sequence[str]) -> re.Pattern[str]:
    """Matches a folder that one of the globs names, or that lies inside such a folder."""
    return re.compile(f"(?:{_any_of(globs, _plain_regex, '.*')})(?:/|$)", re.IGNORECASE | re.DOTALL)


def project_pattern(globs: Sequence[str]) -> re.Pattern[str]:
    """Finds such a folder's name in a transcript's path, or in a message that starts with a path and a colon.

    Claude Code names a project's folder after its path, with a dash for all but letters and digits.
    """
    names = _any_of(globs, _dashed_regex, "[^/]*")
    return re.compile(f"(?<=/)(?=-|[a-z]--)(?:{names})(?:-[^/:]*)?(?=/[^/]|:)", re.IGNORECASE)


def _any_of(globs: Sequence[str], spell: Callable[[str], str], star: str) -> str:
    return "|".join(_regex(pattern, spell, star) for glob in globs for pattern in _spellings(glob))


def _spellings(glob: str) -> list[str]:
    """The glob as patterns for whole paths. `~/personal/*` takes in ~/personal itself."""
    glob = re.sub(r"(?<=.)(?:/\**)+$", "", glob.replace("\\", "/"))
    if glob.partition("/")[0] == "~":
        patterns = [os.path.expanduser(glob), *(home + glob[1:] for home in _HOMES)]
    elif glob.startswith("/") or glob[1:2] == ":":
        patterns = [glob]
    else:
        patterns = ["*/" + glob.removeprefix("*/")]
    # The clients log the real path of a folder that is reached through a link.
    return list(dict.fromkeys([*patterns, *(os.path.realpath(p) for p in patterns[:1] if p.startswith("/"))]))


def _regex(pattern: str, spell: Callable[[str], str], star: str) -> str:
    def part_as_regex(part: str) -> str:
        return {"*": star, "?": "[^/]", _ONE_NAME: "[^/]+"}.get(part[0]) or spell(part)

    return "".join(map(part_as_regex, _GLOB_PART.findall(pattern.rstrip("/"))))


def _plain_regex(part: str) -> str:
    if len(part) == 1:
        return re.escape(part)
    # Brackets are a choice of characters, or else part of the folder's name.
    return f"(?:{fnmatch.translate(part)[:-2]}|{re.escape(part)})"


def _dashed_regex(part: str) -> str:
    if len(part) == 1 and part.isascii():
        return part if part.isalnum() else "[-_.]"
    return f"[^/]{{1,{2 * len(part)}}}"
