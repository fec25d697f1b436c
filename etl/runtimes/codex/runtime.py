"""Where Codex keeps its files, and what its tools are."""

from collections.abc import Mapping, Sequence

from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.codex.client import CLIENT
from seatmeter.etl.runtimes.parser_state import cleared_state
from seatmeter.etl.runtimes.runtime import Parser, Runtime, TeamRules

_SUFFIXES = (".jsonl", ".jsonl.zst", ".jsonl.gz")


class Codex(Runtime):
    client = CLIENT
    parser_version = 3
    remote_folders: Sequence[str] = ("~/.codex",)
    folder_variable = "CODEX_HOME"
    profile_globs: Sequence[str] = (".codex*",)
    subfolders: Sequence[str] = ("sessions", "archived_sessions")
    tools: Mapping[str, Sequence[str]] = {
        "delegate": ["spawn_agent", "followup_task"],
        "edit": ["apply_patch"],
        "message": ["send_message", "send_input", "request_user_input"],
        "read": ["web_search", "view_image", "read_file", "list_dir", "grep_files", "read_mcp_resource"],
        "wait": ["wait", "wait_agent", "list_agents", "sleep", "write_stdin"],
    }

    def owns(self, path: str) -> bool:
        return path.endswith(_SUFFIXES) and path.rpartition("/")[2].startswith("rollout-")

    def state_without_names(self, state: str) -> str:
        from seatmeter.etl.runtimes.codex.state import ParserState

        return cleared_state(state, ParserState)

    def parser(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> Parser:
        # A sync that finds nothing new needs no parser.
        from seatmeter.etl.runtimes.codex.parser import RolloutParser

        return RolloutParser(position, evidence, rules)
