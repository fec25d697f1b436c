"""Where Pi keeps its files, and what its tools are."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.parser_state import cleared_state
from seatmeter.etl.runtimes.pi.client import CLIENT
from seatmeter.etl.runtimes.runtime import Parser, Runtime, TeamRules

_FOLDER, _OPENRIG = "~/.pi/agent", "~/.openrig"
# A session's name starts with its time. An extension can keep its subagents' sessions in a folder of that name.
_NAMED_FOR_A_TIME = re.compile(r"/\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z_[^/]*(?:/.*/session\.jsonl)?$")


class Pi(Runtime):
    client = CLIENT
    remote_folders: Sequence[str] = (_FOLDER, f"{_OPENRIG}/state/pi")
    folder_variable = "PI_CODING_AGENT_DIR"
    other_variables: Sequence[str] = ("PI_CODING_AGENT_SESSION_DIR", "OPENRIG_HOME")
    subfolders: Sequence[str] = ("sessions",)
    # Under OpenRig each seat has a folder, with its sessions and its packages.
    loose_files: Sequence[str] = ("*/sessions/*Z_*.jsonl", "*Z_*.jsonl")
    other_folders: tuple[str, ...] = ("/agent/npm", "/agent/git", "/agent/extensions", "/agent/skills")
    tools: Mapping[str, Sequence[str]] = {
        "delegate": ["subagent"],
        "edit": ["edit", "write"],
        "read": ["read", "grep", "find", "ls"],
    }

    def local_folders(self) -> list[Path]:
        folders = [
            *(self.named_folders() or [_FOLDER]),
            os.environ.get("PI_CODING_AGENT_SESSION_DIR"),
            f"{os.environ.get('OPENRIG_HOME') or _OPENRIG}/state/pi",
        ]
        return [Path(os.path.expanduser(folder)) for folder in folders if folder]

    def owns(self, path: str) -> bool:
        return "Z_" in path and path.endswith((".jsonl", ".jsonl.gz")) and bool(_NAMED_FOR_A_TIME.search(path))

    def state_without_names(self, state: str) -> str:
        from seatmeter.etl.runtimes.conversation.state import ConversationState

        return cleared_state(state, ConversationState)

    def parser(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> Parser:
        # Every command imports this module, and few need the parser.
        from seatmeter.etl.runtimes.pi.parser import SessionParser

        return SessionParser(position, evidence, rules)
