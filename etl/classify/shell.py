"""The known commands in a shell line. Nothing else of the line is kept."""

import re
from collections.abc import Iterable, Mapping

# The action of a program that is not listed, and what its output is put down to.
UNKNOWN, OTHER_COMMAND = "$", "other command"

# Each branch starts with a plain character, which lets the search skip ahead to the next of them.
_QUOTED = re.compile(
    r"""<<-?[ \t]*['"]?(\w+)['"]?([^\n]*)(?:\n(?![ \t]*\1\b)[^\n]*+)*+(?:\n[ \t]*\1)?"""
    r"""|'[^']*+'?|"(?:[^"\\]++|\\.)*+"?|\\.|>(?:&\d| ?/dev/null)|\#(?<!\S.)[^\n]*""",
    re.DOTALL,
)
_COMMANDS = re.compile(r"(\|?)[ \t]*+([^;&|\s()`]+)([^;&|\n()`]*)")
_INNER_SHELL = re.compile(
    r"""\b(?:(?:ba|z)?sh -\w?c|(?:pwsh|powershell)(?:\.exe)?(?: -\w+)*? -Command)\s+(?:'([^']*)'|"([^"]*)")"""
)
_MCP_CLI = re.compile(r"(?:^|[\n;&|(]|npx )\s*mcp-cli\s+call\s+([\w-]{1,80})[/ ]+([\w-]{1,80})")
_NOTHING = frozenset(
    {"cd", "pushd", "popd", "export", "set", "unset", "source", ".", "echo", "printf", "true", "false", ":"}
    | {"for", "case", "done", "fi", "esac", "}", "[", "[[", "test", "exit", "break", "continue", "read", "$"}
    | {"Set-Location", "Write-Output", "Write-Host"}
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
    {"head", "tail", "grep", "rg", "jq", "wc", "sort", "uniq", "cut", "tr", "awk", "sed", "cat", "Select-String"}
    | {"Select-Object", "Where-Object", "Sort-Object", "Measure-Object", "Format-Table", "Format-List", "Out-String"}
)
_WRITERS = frozenset({"cat", "echo", "printf"})
# Of several commands in a line, the output is most likely that of the first of these kinds.
_KINDS_BY_OUTPUT = ("test", "ship", "browser", "message", "shell", "read", "wait", "edit")
_SILENT = frozenset({UNKNOWN, "$>", "$mkdir", "$rm", "$cp", "$mv", "$sleep", "$wait"})


class Shell:
    """Reads shell lines against the known actions, such as `$pytest` and `$git push`, each with its kind."""

    def __init__(self, known: Mapping[str, str]) -> None:
        self._by_output = {
            action: (_KINDS_BY_OUTPUT.index(kind) if kind in _KINDS_BY_OUTPUT else len(_KINDS_BY_OUTPUT), action[1:])
            for action, kind in known.items()
            if action not in _SILENT
        }
        self._known = frozenset(known)
        self._programs = frozenset(action[1:].partition(" ")[0] for action in self._known)
        self._beginnings = {action.rpartition(" ")[0] for action in self._known if " " in action}
        with_arguments = {action[1:].partition(" ")[0] for action in self._beginnings}
        with_arguments |= _WRAPPERS | _WRITERS | _SCRIPT_RUNNERS | {program for program, _ in _RUNNERS}
        # Most commands are settled by their first word, and whether they follow a pipe.
        self._by_first_word = {
            (piped, word): self._read_command(piped, word)
            for piped in ("", "|")
            for word in (self._programs | _NOTHING) - with_arguments
        }

    def actions(self, line: str) -> set[str]:
        if "sh -" in line or " -Command" in line:
            line = _INNER_SHELL.sub(r"\1\2", line)
        found = set()
        for piped, word, rest in _COMMANDS.findall(_QUOTED.sub(_unquote, line)):
            action = self._by_first_word.get((piped, word))
            if action or (action is None and (action := self._read_command(piped, word + rest))):
                found.add(action)
        return found or {UNKNOWN}

    def program(self, actions: Iterable[str]) -> str:
        """The program that a line's output is put down to, such as `git diff`."""
        ranked = [self._by_output[action] for action in actions if action in self._by_output]
        return min(ranked)[1] if ranked else OTHER_COMMAND

    def _read_command(self, piped: str, text: str) -> str:
        words = text.split(None, 16)
        while words:
            word = words.pop(0)
            program = word.rpartition("/")[2]
            if word in _TAKE_A_VALUE or (words and (program, words[0]) in _RUNNERS):
                del words[:1]
            elif not ("=" in word or program in _WRAPPERS or word[0] in "-0123456789"):
                if program in _WRITERS and ">" in text:
                    return "$>"
                if program == "sed" and " -i" in text:
                    return "$sed -i"
                if program in _NOTHING or (piped and program in _FILTERS):
                    return ""
                return self._longest_known(program, words) if program in self._programs else UNKNOWN
        return ""

    def _longest_known(self, program: str, arguments: list[str]) -> str:
        action = name = f"${program}"
        runs_scripts = program in _SCRIPT_RUNNERS
        words = iter(arguments)
        for word in words:
            if word in _TAKE_A_VALUE:
                next(words, None)
            elif word[0] != "-" and not (runs_scripts and word == "run"):
                name = f"{name} {word.partition(':')[0]}"
                if name in self._known:
                    action = name
                elif runs_scripts and f"${word}" in self._known and " " not in action:
                    return f"${word}"
                elif name not in self._beginnings:
                    break
        return action if action in self._known else UNKNOWN


def _unquote(match: re.Match[str]) -> str:
    """What stands for quoted text: the rest of a here-document's own line, a filler word, or nothing."""
    if match[1]:
        return match[2]
    return "_" if match[0][0] in "'\"" else " "


def server_tool_in(line: str) -> str | None:
    """The MCP server's tool that a line calls through `mcp-cli`, named as a client would name it."""
    found = _MCP_CLI.search(line) if "mcp-cli" in line else None
    return f"mcp__{found[1]}__{found[2]}" if found else None
