"""Where opencode keeps its database, and what its tools are."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.opencode.client import CLIENT
from seatmeter.etl.runtimes.opencode.database import SessionDatabase
from seatmeter.etl.runtimes.parser_state import cleared_state
from seatmeter.etl.runtimes.runtime import Database, Parser, Runtime, TeamRules

_DATA = "~/.local/share"
# A build from another channel has a database of its own, such as opencode-dev.db.
_DATABASE_OR_SESSION = re.compile(r"/opencode(?:-[^/]*)?\.db(?:/[\w-]+)?$")


class Opencode(Runtime):
    client = CLIENT
    database: Database | None = SessionDatabase()
    remote_folders: Sequence[str] = (f"{_DATA}/opencode",)
    other_variables: Sequence[str] = ("XDG_DATA_HOME",)
    subfolders: Sequence[str] = ()
    loose_files: Sequence[str] = ("opencode*.db",)
    other_folders: tuple[str, ...] = tuple(
        f"/opencode/{name}" for name in ("bin", "log", "repos", "snapshot", "storage", "tool-output", "worktree")
    )
    tools: Mapping[str, Sequence[str]] = {
        "delegate": ["task"],
        "edit": ["edit", "multiedit", "write", "patch", "apply_patch"],
        "message": ["question"],
        "read": ["read", "grep", "glob", "list", "lsp", "webfetch", "websearch", "codesearch"],
    }

    def local_folders(self) -> list[Path]:
        return [Path(os.path.expanduser(os.environ.get("XDG_DATA_HOME") or _DATA), "opencode")]

    def owns(self, path: str) -> bool:
        return ".db" in path and bool(_DATABASE_OR_SESSION.search(path))

    def is_session(self, path: str) -> bool:
        return not path.endswith(".db")

    def state_without_names(self, state: str) -> str:
        from seatmeter.etl.runtimes.conversation.state import ConversationState

        return cleared_state(state, ConversationState)

    def parser(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> Parser:
        # Every command imports this module, and few need the parser.
        from seatmeter.etl.runtimes.opencode.parser import SessionParser

        return SessionParser(position, evidence, rules)
