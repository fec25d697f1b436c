"""Turns globs of folders, such as `~/personal/*`, into regular expressions."""

import fnmatch
import os
import re
from collections.abc import Callable, Sequence

# The home folder of another machine is not known here, so `~` stands for any usual one.
_ONE_NAME = "\0"
_HOMES = ("/root", "/home/\0", "/\0/home/\0", "/Users/\0", "?:/Users/\0", "/mnt/?/Users/\0")
_ANY_FOLDERS = "\1"
_GLOB_PART = re.compile(r"\*+|\[!?[^]]+]|.", re.DOTALL)


def folder_pattern(globs: Sequence[str]) -> re.Pattern[str]:
    """Matches a folder that one of the globs names, or that lies inside such a folder."""
    return re.compile(f"(?:{_any_of(globs, _plain_regex)})(?:/|$)", re.IGNORECASE | re.DOTALL)


def project_pattern(globs: Sequence[str]) -> re.Pattern[str]:
    """Matches the name of such a folder's project.

    Claude Code names a project's folder after its path, with a dash for all but letters and digits. Pi has a dash
    only for each separator, and two at each end.
    """
    return re.compile(f"-{{0,2}}(?:{_any_of(globs, _dashed_regex)})(?:-|$)", re.IGNORECASE)


def last_names(globs: Sequence[str]) -> list[str]:
    """The name of the folder that each glob ends in: `diary` for `~/src/diary/`."""
    return [_spellings(glob)[0].rpartition("/")[2].lstrip(_ANY_FOLDERS) for glob in globs]


def _any_of(globs: Sequence[str], spell: Callable[[str], str]) -> str:
    return "|".join(_regex(pattern, spell) for glob in globs for pattern in _spellings(glob))


def _spellings(glob: str) -> list[str]:
    """The glob as patterns for whole paths. `~/personal/*` takes in ~/personal itself."""
    glob = re.sub(r"(?<=.)(?:/\**)+$", "", glob.replace("\\", "/"))
    # `a/**/b` takes in a/b.
    glob = glob.replace("/**/", "/" + _ANY_FOLDERS)
    if glob.partition("/")[0] == "~":
        patterns = [os.path.expanduser(glob), *(home + glob[1:] for home in _HOMES)]
    elif glob.startswith("/") or glob[1:2] == ":":
        patterns = [glob]
    else:
        patterns = ["*/" + re.sub(r"^\*+/", "", glob)]
    # The clients log the real path of a folder that is reached through a link.
    return list(dict.fromkeys([*patterns, *(os.path.realpath(p) for p in patterns[:1] if p.startswith("/"))]))


def _regex(pattern: str, spell: Callable[[str], str]) -> str:
    def part_as_regex(part: str) -> str:
        if part == _ANY_FOLDERS:
            return f"(?:.*{spell('/')})?"
        return {"*": ".*", "?": "[^/]", _ONE_NAME: "[^/]+"}.get(part[0]) or spell(part)

    return "".join(map(part_as_regex, _GLOB_PART.findall(pattern.rstrip("/"))))


def _plain_regex(part: str) -> str:
    if len(part) == 1:
        return re.escape(part)
    # Brackets are a choice of characters, or else part of the folder's name.
    return f"(?:{fnmatch.translate(part)[:-2]}|{re.escape(part)})"


def _dashed_regex(part: str) -> str:
    if len(part) == 1 and part.isascii():
        return part if part.isalnum() else f"(?:[-_.]|{re.escape(part)})"
    return f"[^/]{{1,{2 * len(part)}}}"
