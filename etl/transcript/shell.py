"""The known commands in a shell line. Nothing else of the line is kept."""

import re
from collections.abc import Iterable
from functools import lru_cache

UNKNOWN = "$"

_QUOTED = re.compile(
    r"""<<-?[ \t]*['"]?(\w+)['"]?([^\n]*)(?:\n(?![ \t]*\1\b)[^\n]*+)*+(?:\n[ \t]*\1)?"""
    r"""|'[^']*+'?|"(?:[^"\\]++|\\.)*+"?|\\.|\d?>&\d|[\d&]?> ?/dev/null|\#(?<!\S.)[^\n]*""",
    re.DOTALL,
)
_COMMANDS = re.compile(r"(\|?)([^;&|\n()`]+)")
_INNER_SHELL = re.compile(r"""\b(?:ba|z)?sh -\w?c\s+(?:'([^']*)'|"([^"]*)")""")
_NOTHING = frozenset(
    {"cd", "pushd", "popd", "export", "set", "unset", "source", ".", "echo", "printf", "true", "false", ":"}
    | {"for", "case", "done", "fi", "esac", "}", "[", "[[", "test", "exit", "break", "continue", "read", "$"}
)
_WRAPPERS = frozenset(
    {"sudo", "env", "time", "timeout", "gtimeout", "nice", "nohup", "exec", "command", "xargs", "npx", "bunx"}
    | {"uvx", "if", "then", "else", "elif", "do", "while", "until", "!", "{", "stdbuf", "xvfb-run"}
)
_RUNNERS = frozenset(
    [(program, "run") for program in ("uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "pixi")]
    + [(program, "exec") for program in ("bundle", "npm", "pnpm", "yarn")]
    + [("python", "-m"), ("python3", "-m"), ("pnpm", "dlx")]
)
_SCRIPT_RUNNERS = frozenset({"npm", "pnpm", "yarn", "bun", "mise"})
_TAKE_A_VALUE = frozenset(
    {"-C", "-c", "-R", "--repo", "--filter", "-F", "--prefix", "--cwd", "--dir", "--with", "--project"}
    | {"--directory", "--extra", "--group", "--python", "--workspace", "-u", "-s", "-k"}
)
_FILTERS = frozenset(
    {"head", "tail", "grep", "rg", "jq", "wc", "sort", "uniq", "cut", "tr", "awk", "sed", "cat"}
)
_WRITERS = frozenset({"cat", "echo", "printf"})


class Shell:
    """Reads shell lines against a list of actions such as `$pytest` and `$git push`."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = frozenset(known)
        self._programs = frozenset(action[1:].partition(" ")[0] for action in self._known)
        self._action = lru_cache(maxsize=4096)(self._read_command)

    def actions(self, line: str) -> set[str]:
        if "sh -" in line:
            line = _INNER_SHELL.sub(r"\1\2", line)
        found = set(map(self._action, _COMMANDS.findall(_QUOTED.sub(_unquote, line))))
        found.discard("")
        return found or {UNKNOWN}

    def _read_command(self, command: tuple[str, str]) -> str:
        piped, text = command
        words = iter(text.split(None, 16))
        while word := next(words, ""):
            program = word.rpartition("/")[2]
            if word in _TAKE_A_VALUE:
                next(words, None)
            elif not ("=" in word or program in _WRAPPERS or word[0] in "-0123456789"):
                rest = list(words)
                if rest and (program, rest[0]) in _RUNNERS:
                    words = iter(rest[1:])
                    continue
                if program in _WRITERS and ">" in text:
                    return "$>"
                if program == "sed" and any(word.startswith("-i") for word in rest):
                    return "$sed -i"
                if program in _NOTHING or (piped and program in _FILTERS):
                    return ""
                return self._longest_known(program, rest) if program in self._programs else UNKNOWN
        return ""

    def _longest_known(self, program: str, arguments: list[str]) -> str:
        words = [
            word.partition(":")[0]
            for before, word in zip(["", *arguments], arguments, strict=False)
            if word[0] != "-" and before not in _TAKE_A_VALUE
        ]
        if program in _SCRIPT_RUNNERS and words[:1] == ["run"]:
            del words[0]
        for length in (2, 1, 0):
            action = "$" + " ".join([program, *words[:length]])
            if action in self._known:
                return action
        if program in _SCRIPT_RUNNERS and words and f"${words[0]}" in self._known:
            return f"${words[0]}"
        return UNKNOWN


def _unquote(match: re.Match[str]) -> str:
    """What stands for quoted text: the rest of a here-document's own line, a filler word, or nothing."""
    if match[1]:
        return match[2]
    return "_" if match[0][0] in "'\"" else " "
