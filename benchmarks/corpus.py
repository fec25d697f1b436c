"""Clients' folders to time: real transcripts repeated under fresh ids, or the made-up team."""

import re
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from seatmeter.demo import write_team

SHARED = Path(__file__).parents[2] / "shared"
END = datetime(2026, 12, 23, 12, tzinfo=UTC)

# Three characters of each kind of id, which a copy replaces with its own number. A UUID keeps its start, since
# Codex's begin with their time, and its end, since some differ nowhere else.
_ID_PART = re.compile(
    rb"(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-|\b(?:msg|req|toolu|resp|call)_\w{21}"
    rb"|(?:\"agentId\":\"|<task-id>|agent-(?=[\w-]+\.(?:jsonl|meta)))[\w-]{4,}?(?=\w{3}[\"<.]))(\w{3})"
)
_TIME = re.compile(rb'"timestamp":"([\d-]{10}T[\d:]{8})')
_MOST_COPIES = 16**3


def write_real(root: Path, gigabytes: float) -> None:
    """Public Claude Code transcripts, of versions 1.0 to 2.1.235."""
    _repeat(sorted(SHARED.glob("transcripts/*/projects")), root / "projects", gigabytes)


def write_current(root: Path, gigabytes: float) -> None:
    """What Claude Code 2.1.358 writes. Most of its bytes are lines with no usage."""
    _repeat([SHARED / "claude-code/2.1.358/projects"], root / "projects", gigabytes)


def write_codex(root: Path, gigabytes: float) -> None:
    """A Codex home of real rollouts. ccusage takes equal counts at an equal time for one step, so the times differ."""
    _repeat(sorted(SHARED.glob("codex/rollouts/*/*sessions")), root / "sessions", gigabytes, shifts_times=True)


def write_generated(root: Path, gigabytes: float) -> None:
    """Teams with lines of a real size, each about a quarter of a gigabyte."""
    teams = max(round(gigabytes * 4), 1)
    for seed in range(teams):
        write_team(root / "projects" / f"team-{seed}", end=END, seed=seed + 1, padding=4500)


def _repeat(folders: list[Path], target: Path, gigabytes: float, shifts_times: bool = False) -> None:
    files = [(folder, path) for folder in folders for path in folder.rglob("*") if path.is_file()]
    copies = max(round(gigabytes * 1e9 / sum(path.stat().st_size for _, path in files)), 1)
    if copies > _MOST_COPIES:
        raise SystemExit(f"{gigabytes:g} GB would need over {_MOST_COPIES} copies, whose ids would repeat.")
    for folder, path in files:
        name, content = _around_ids(bytes(path.relative_to(folder))), _around_ids(path.read_bytes())
        for copy in range(copies):
            number = b"%03x" % copy
            relative, text = Path(number.join(name).decode()), number.join(content)
            # The copy is named in the first folder, since the peers look for transcripts only at the usual depth.
            file = target / f"{folder.parent.name}-{copy}-{relative.parent}" / relative.name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(_TIME.sub(partial(_earlier, copy), text) if shifts_times else text)


def _earlier(seconds: int, match: re.Match[bytes]) -> bytes:
    moment = datetime.fromisoformat(match[1].decode()) - timedelta(seconds=seconds)
    return b'"timestamp":"' + moment.isoformat().encode()


def _around_ids(content: bytes) -> list[bytes]:
    cuts = [0, *(edge for match in _ID_PART.finditer(content) for edge in match.span(1)), len(content)]
    return [content[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
