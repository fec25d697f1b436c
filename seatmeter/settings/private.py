"""Reads `private` and `work_repositories` as people type them, and refuses what would match nothing.

`run` mails these messages to the team, so they give an entry's number and never its text.
"""

import posixpath
import re

_HOME_VARIABLE = re.compile(r"^(?:\$HOME|\$\{HOME}|%USERPROFILE%|\$env:USERPROFILE)(?=/|$)", re.IGNORECASE)
_FAULTS = {
    r"^(?:\w+://|[\w.-]+@[\w.-]+:)": "is an address. Write the folder's path",
    r"[,;|\n]|.\s+['\"]?(?:[~/$*]|\.+/|\w:/)|\*\s+\S+/|..:[~/$]": (
        'seems to hold several folders. Give each its own quotes, as in ["~/a", "~/b"], '
        "or write ? for a character that is part of a name"
    ),
    r"^['\"]": "has quotes inside its quotes. Keep one pair",
    r"\$[{A-Za-z]|%\w+%": "holds a variable. Write the path out, with ~ for the home folder and ? for a $ in a name",
    r"^(?:\.\.?(?:/|$)|~[^/]|$)": 'does not say where the folder lies. Write its whole path, such as "~/personal"',
    r"^[!^]|/\.\*$": "is no pattern of folders. Write a path, in which only * and ? stand for other text",
}


def private_globs(typed: str | list[str]) -> list[str]:
    globs = []
    for number, text in enumerate(_entries(typed), 1):
        # A shell writes a backslash before a space, and Windows between names.
        glob = _HOME_VARIABLE.sub("~", text.replace("\\ ", " ").replace("\\", "/"))
        for fault, explanation in _FAULTS.items():
            if re.search(fault, glob):
                raise ValueError(f"private[{number}] {explanation}")
        tidy = posixpath.normpath(glob)
        if tidy.partition("/")[0] != glob.partition("/")[0]:
            raise ValueError(f"private[{number}] leads out of its first folder. Write its whole path, without ..")
        globs.append(tidy)
    return globs


def repository_names(typed: str | list[str]) -> list[str]:
    names = _entries(typed)
    for number, name in enumerate(names, 1):
        if not name or re.search(r"[/\\,;]", name):
            raise ValueError(f'work_repositories[{number}] must be the last name of one folder, such as "shop"')
    return names


def _entries(typed: str | list[str]) -> list[str]:
    return [text.strip() for text in ([typed] if isinstance(typed, str) else typed)]
