"""What a sync needs from a machine, whether that is this one or one reached over SSH."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from seatmeter.etl.sources.files import Entry, Job, Opener

# A folder that every new disk has and only root can read, and the clients' list of typed prompts.
IGNORED = frozenset({"lost+found", "history.jsonl", "history.jsonl.gz"})


@dataclass
class Walk:
    """One pass through a folder's trees. The source fills in what it met besides transcripts."""

    roots: list[str]
    is_empty: bool = True
    unreadable: list[str] = field(default_factory=list)
    broken_links: list[str] = field(default_factory=list)

    def adopt(self, linked: str) -> bool:
        """Takes a link's target as one more root, unless the walk covers it anyway. So no loop is followed."""
        if is_new := not any(holds(root, linked) for root in self.roots):
            self.roots.append(linked)
        return is_new


class Source(Opener, Protocol):
    def connect(self) -> None:
        """Raises Failure if the machine cannot be reached."""

    def usual_folders(self) -> list[str]:
        """Where the clients usually keep their files there."""

    def real_folders(self, paths: Sequence[str]) -> list[str | None]:
        """Each path with its links resolved, or None where it is no folder."""

    def transcripts(self, walk: Walk) -> Iterator[list[Entry]]:
        """The files under the walk's roots that some runtime reads. Batches keep the memory bounded."""

    def read_ahead(self, jobs: Sequence[Job]) -> None:
        """Says which files will be opened next, in their order."""

    def close(self) -> None: ...


def holds(folder: str, path: str) -> bool:
    return (path + "/").startswith(folder.rstrip("/") + "/")
