"""Where Codex keeps its files, and what its tools are."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.codex.client import CLIENT
from seatmeter.etl.runtimes.runtime import Parser, Runtime, TeamRules

_SUFFIXES = (".jsonl", ".jsonl.zst", ".jsonl.gz")


class Codex(Runtime):
    client = CLIENT
    parser_version = 3
    remote_folders: Sequence[str] = ("~/.codex",)
    folder_variable = "CODEX_HOME"
    subfolders: Sequence[str] = ("sessions", "archived_sessions")
    tools: Mapping[str, Sequence[str]] = {
        "delegate": ["spawn_agent", "followup_task"],
        "edit": ["apply_patch"],
        "message": ["send_message", "send_input", "request_user_input"],
        "read": ["web_search", "view_image", "read_file", "list_dir", "grep_files", "read_mcp_resource"],
        "wait": ["wait", "wait_agent", "list_agents", "sleep", "write_stdin"],
    }

    def other_profiles(self) -> list[Path]:
        usual = {os.path.realpath(folder) for folder in self.local_folders()}
        found = sorted(Path.home().glob(".codex*"))
        return [path for path in found if os.path.isdir(path / "sessions") and os.path.realpath(path) not in usual]

    def owns(self, path: str) -> bool:
        return path.endswith(_SUFFIXES) and path.rpartition("/")[2].startswith("rollout-")

    def state_without_names(self, state: str) -> str:
        from seatmeter.etl.runtimes.codex.state import without_names

        return without_names(state)

    def parser(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> Parser:
        # A sync that finds nothing new needs no parser.
        from seatmeter.etl.runtimes.codex.parser import RolloutParser

        return RolloutParser(position, evidence, rules)
