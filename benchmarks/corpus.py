"""Config folders to time: real transcripts repeated under fresh ids, or the made-up team."""

import re
from datetime import UTC, datetime
from pathlib import Path

from seatmeter.demo import write_team

SHARED = Path(__file__).parents[2] / "shared" / "transcripts"
END = datetime(2026, 12, 23, 12, tzinfo=UTC)

# The last three characters of each kind of id, which a copy replaces with its own number.
_ID_TAIL = re.compile(
    rb"(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{9}|\b(?:msg|req|toolu)_\w{21}"
    rb"|(?:\"agentId\":\"|<task-id>|agent-(?=[\w-]+\.(?:jsonl|meta)))[\w-]{4,}?(?=\w{3}[\"<.]))(\w{3})"
)


def _pieces(content: bytes) -> list[bytes]:
    cuts = [0, *(edge for match in _ID_TAIL.finditer(content) for edge in match.span(1)), len(content)]
    return [content[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def write_real(root: Path, gigabytes: float) -> None:
    files = [path for path in SHARED.glob("*/projects/**/*") if path.is_file()]
    copies = max(round(gigabytes * 1e9 / sum(path.stat().st_size for path in files)), 1)
    for path in files:
        source, _, *rest = path.relative_to(SHARED).parts
        name, content = _pieces("/".join(rest).encode()), _pieces(path.read_bytes())
        for copy in range(copies):
            tail = b"%03x" % copy
            target = root / "projects" / f"{source}-{copy}{tail.join(name).decode()}"
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(tail.join(content))


def write_generated(root: Path, gigabytes: float) -> None:
    """Teams with lines of a real size, each about a quarter of a gigabyte."""
    teams = max(round(gigabytes * 4), 1)
    for seed in range(teams):
        write_team(root / "projects" / f"team-{seed}", end=END, seed=seed + 1, padding=4500)
