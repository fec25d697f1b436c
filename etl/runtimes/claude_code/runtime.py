"""Where Claude Code keeps its files, and what its tools are."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.claude_code.client import CLIENT
from seatmeter.etl.runtimes.parser_state import cleared_state, load_state
from seatmeter.etl.runtimes.runtime import Parser, Runtime, TeamRules

_TRANSCRIPTS = (".jsonl", ".jsonl.gz")
_SIDECAR = ".meta.json"
_MODEL_CALLS = "/model-calls/calls.jsonl.record"
_DESKTOP = "local-agent-mode-sessions"

_CLI_FOLDERS = ("~/.claude", "~/.config/claude")
_APP_FOLDERS = (
    f"~/Library/Application Support/Claude/{_DESKTOP}",
    f"~/.config/Claude/{_DESKTOP}",
    "~/Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig",
)
_MANAGED_SETTINGS = (
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
)


class _CleanUp(msgspec.Struct):
    cleanupPeriodDays: Annotated[float, msgspec.Meta(ge=0)] = 0


class ClaudeCode(Runtime):
    client = CLIENT
    parser_version = 3
    cleans_up = True
    remote_folders: Sequence[str] = (*_CLI_FOLDERS, *_APP_FOLDERS)
    folder_variable = "CLAUDE_CONFIG_DIR"
    profile_globs: Sequence[str] = (".claude*", ".config/claude*")
    subfolders: Sequence[str] = ("projects",)
    tools: Mapping[str, Sequence[str]] = {
        "delegate": ["Task", "Agent", "Workflow", "TeamCreate"],
        "edit": ["Edit", "MultiEdit", "Write", "NotebookEdit"],
        "browser": ["mcp__*playwright*", "mcp__*puppeteer*", "mcp__*chrome*", "mcp__*browser*"],
        "message": ["SendMessage", "AskUserQuestion", "PushNotification"],
        "shell": ["KillShell", "KillBash", "PowerShell"],
        "read": ["Read", "Grep", "Glob", "LS", "LSP", "NotebookRead", "WebFetch", "WebSearch", "ReadMcpResourceTool"],
        "wait": ["TaskList", "TaskGet", "TaskOutput", "BashOutput", "ScheduleWakeup"],
    }

    def local_folders(self) -> list[Path]:
        folders = self.named_folders() or _CLI_FOLDERS
        return [Path(os.path.expanduser(folder)) for folder in (*folders, *_APP_FOLDERS)]

    def keeps_days(self, folder: str) -> float:
        # An organisation's settings overrule the user's. `folder` may also be the projects folder itself.
        for file in (*_MANAGED_SETTINGS, os.path.join(folder.removesuffix("/projects"), "settings.json")):
            with suppress(OSError, ValueError, msgspec.DecodeError):
                if days := msgspec.json.decode(Path(file).read_text("utf-8-sig"), type=_CleanUp).cleanupPeriodDays:
                    return days
        return 30

    def owns(self, path: str) -> bool:
        if not path.endswith((*_TRANSCRIPTS, _SIDECAR, _MODEL_CALLS)):
            return False
        # Claude Desktop keeps an audit log and the user's own files beside each session's projects folder.
        _, in_desktop, rest = path.partition(f"/{_DESKTOP}/")
        return not in_desktop or "/projects/" in rest

    def is_session(self, path: str) -> bool:
        is_aside = "/subagents/" in path or path.rpartition("/")[2].startswith(("agent-", "seatmeter-"))
        return path.endswith(_TRANSCRIPTS) and not is_aside

    def is_one_record(self, path: str) -> bool:
        return path.endswith(_SIDECAR)

    def state_without_names(self, state: str) -> str:
        from seatmeter.etl.runtimes.claude_code.state import FileState

        # The state of a file of model calls has no threads, and no names.
        return cleared_state(state, FileState) if load_state(state, FileState).threads else state

    def parser(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> Parser:
        # A sync that finds nothing new needs no parser.
        from seatmeter.etl.runtimes.claude_code.agents import SidecarParser
        from seatmeter.etl.runtimes.claude_code.model_calls import ModelCallParser
        from seatmeter.etl.runtimes.claude_code.parser import TranscriptParser

        if self.is_one_record(position.path):
            return SidecarParser(position.path, evidence)
        if position.path.endswith(_MODEL_CALLS):
            return ModelCallParser(position, evidence)
        return TranscriptParser(position, evidence, rules)
