"""Finds a machine's folders, and works out from their listings what was really seen."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from operator import attrgetter

from msgspec.structs import replace

from seatmeter.etl.machines.attempt import FolderState, LostSpan
from seatmeter.etl.runtimes.registry import RUNTIMES, runtime_of
from seatmeter.etl.sources.files import Entry, from_unix, printable
from seatmeter.etl.sources.source import Source, Walk

_DAY = timedelta(days=1)
_WEEK = timedelta(days=7)
# A report compares two weeks. A folder that was idle for that long can go without looking like a saving.
_UNUSED = 2 * _WEEK
# A clean-up can overlook a stray file, so only a survivor this close to the newest shows that none has run.
_SURVIVOR_SECONDS = 7 * 86_400
# Transcripts are named by an id. These files have one name everywhere, and the id is in their folders' names.
_UNDER_A_COMMON_NAME = re.compile(
    r"(?:[^/]+/(?:subagents/)?model-calls|subagents/workflows/[^/]+(?=/journal\.))/[^/]+$"
)
_modified = attrgetter("modified")


class FolderSurvey:
    """Follows one folder's listing, batch by batch. `before` is what the folder held the last time."""

    def __init__(self, path: str, roots: list[str], subfolders: list[str], before: FolderState | None) -> None:
        self.path = path
        self.exists = bool(roots)
        self.walk = Walk(roots)
        self.before = before
        self._subfolders = subfolders
        self._oldest: Entry | None = None
        self._newest: Entry | None = None
        self._newest_before = before.newest_modified if before else 0
        self._has_survivor = False
        self._first_change = float("inf")

    def add(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        self._oldest = min([*entries, self._oldest or entries[0]], key=_modified)
        self._newest = max([*entries, self._newest or entries[0]], key=_modified)
        then = self._newest_before
        for modified in map(_modified, entries):
            if modified > then:
                self._first_change = min(self._first_change, modified)
            elif modified > then - _SURVIVOR_SECONDS:
                self._has_survivor = True

    def state(self, now: datetime, surviving: set[str]) -> FolderState:
        state = FolderState(self.path, now, self._subfolders, kept_seconds=self._kept_seconds(now, surviving))
        if not (self._oldest and self._newest):
            return state
        return replace(
            state,
            oldest_file=_own_name(self._oldest.path),
            newest_file=_own_name(self._newest.path),
            oldest_modified=self._oldest.modified,
            newest_modified=self._newest.modified,
        )

    def _kept_seconds(self, now: datetime, surviving: set[str]) -> float:
        """Once the oldest file goes, we know that a clean-up runs, and that it had spared the files' whole span."""
        before = self.before
        if not before or not before.oldest_modified or before.oldest_file in surviving:
            return before.kept_seconds if before else 0
        spared = before.newest_modified - before.oldest_modified
        return max(spared, before.kept_seconds if _is_due(before, before.oldest_modified, now) else 0)

    def has_vanished(self, now: datetime, surviving: set[str]) -> bool:
        """Whether its transcripts are gone in a way that no clean-up explains, and not just moved."""
        before = self.before
        if not before or not before.newest_file or before.newest_file in surviving:
            return False
        if not set(before.subfolders) <= set(self._subfolders):
            return True
        was_too_young = self.was_in_use(now) and not _is_due(before, before.newest_modified, now)
        return self.is_bare or (self.walk.is_empty and (before.is_missing or was_too_young))

    @property
    def newest_modified(self) -> float:
        return self._newest.modified if self._newest else self._newest_before

    @property
    def is_bare(self) -> bool:
        """Whether it holds nothing at all, like a mount point without its disk."""
        return self.walk.is_empty and not self._subfolders

    def was_in_use(self, now: datetime) -> bool:
        before = self.before
        return bool(before and from_unix(before.newest_modified) > min(before.seen_to, now) - _UNUSED)

    def lost_span(self, synced_at: datetime | None, now: datetime, surviving: set[str]) -> LostSpan | None:
        """The time since the last sync whose files may be gone unread. A clean-up takes the oldest files first."""
        before = self.before
        seen = [at for at in (synced_at, before and before.seen_to) if at and at <= now]
        if not seen or self._has_survivor or (before and {before.oldest_file, before.newest_file} <= surviving):
            return None
        runtime = runtime_of(self._newest.path if self._newest else f"/{before.newest_file}" if before else "")
        if not (runtime and runtime.cleans_up):
            return None
        start = max(seen)
        if not (before and before.newest_file) or before.newest_file in surviving:
            # No file is seen to have gone, so only a long absence and a late first file raise the doubt.
            kept, shortest = _WEEK, _DAY
        else:
            kept, shortest = _DAY, timedelta()
        if before and _is_due(before, before.newest_modified, now):
            kept = max(timedelta(seconds=before.kept_seconds), _DAY)
        end = min(from_unix(self._first_change), now - kept)
        return LostSpan(self.path, start, end) if end > start + shortest else None


class Survey:
    """All the folders of one machine. With no `paths`, they are the usual ones and any that were read before."""

    def __init__(
        self, source: Source, paths: Sequence[str], before: Sequence[FolderState], synced_at: datetime | None
    ) -> None:
        self._source = source
        self._synced_at = synced_at
        # An earlier release synced this machine, and kept no record of its folders.
        self._lacks_record = bool(synced_at and not before)
        known = {state.path: state for state in before}
        self._is_explicit = bool(paths)
        paths = list(dict.fromkeys(paths or [*source.usual_folders(), *known]))
        real = source.real_folders(paths)
        names = [name for runtime in RUNTIMES for name in runtime.subfolders]
        found = iter(source.real_folders([posixpath.join(at, name) for at in real if at for name in names]))
        self.folders: list[FolderSurvey] = []
        taken: set[str] = set()
        for path, whole in zip(paths, real, strict=True):
            parts = [whole and next(found) for _ in names]
            roots = list(dict.fromkeys(filter(None, parts if any(parts) else [whole])))
            subfolders = [name for name, part in zip(names, parts, strict=True) if part]
            # Two names may lead to one folder.
            if not (roots and taken.issuperset(roots)):
                self.folders.append(FolderSurvey(printable(path), roots, subfolders, known.get(printable(path))))
                taken.update(roots)
        self._watched = {name for state in before for name in (state.oldest_file, state.newest_file) if name}
        self._surviving: set[str] = set()

    def listing(self) -> Iterator[list[Entry]]:
        """Every folder's transcripts, in batches. The other methods tell what it showed, once it has ended."""
        for folder in self.folders:
            for entries in self._source.transcripts(folder.walk):
                folder.add(entries)
                paths = printable("\0".join([entry.path for entry in entries]) + "\0").replace(".gz\0", "\0")
                self._surviving.update(name for name in self._watched if f"/{name}\0" in paths)
                yield entries

    def missing(self, now: datetime) -> list[FolderSurvey]:
        """The folders whose absence hides work. One of the usual folders may go, if work had moved to another."""
        vanished = [folder for folder in self.folders if folder.has_vanished(now, self._surviving)]
        if self._is_explicit:
            missing = [folder for folder in self.folders if folder in vanished or not folder.exists]
        else:
            latest = max((folder.newest_modified for folder in self.folders), default=0)
            missing = [folder for folder in vanished if folder.was_in_use(now) or folder.newest_modified == latest]
        has_none = all(folder.is_bare if self._lacks_record else not folder.exists for folder in self.folders)
        return missing or ([max(self.folders, key=attrgetter("exists"))] if has_none else [])

    def states(self, now: datetime) -> list[FolderState]:
        missing = self.missing(now)
        present = [
            folder.state(now, self._surviving) for folder in self.folders if folder.exists and folder not in missing
        ]
        return present + [replace(folder.before, is_missing=True) for folder in missing if folder.before]

    def lost_spans(self, now: datetime) -> list[LostSpan]:
        missing = self.missing(now)
        present = (folder for folder in self.folders if folder.exists and folder not in missing)
        return [span for folder in present if (span := folder.lost_span(self._synced_at, now, self._surviving))]


def span_of_work(source: Source, paths: Sequence[str]) -> tuple[datetime, datetime] | None:
    """When the oldest and the newest transcript in these folders were last changed. No file is opened."""
    listing = Survey(source, paths, [], None).listing() if paths else ()
    times = [entry.modified for entries in listing for entry in entries]
    return (from_unix(min(times)), from_unix(max(times))) if times else None


def _is_due(folder: FolderState, modified: float, now: datetime) -> bool:
    """Whether a file of this time is old enough for the clean-up that has been seen in the folder."""
    return bool(folder.kept_seconds) and from_unix(modified + folder.kept_seconds) <= now + _DAY


def _own_name(path: str) -> str:
    """The end of the path that tells this file from all others, and stays the same if it is moved or gzipped."""
    found = _UNDER_A_COMMON_NAME.search(path)
    return printable(found[0] if found else posixpath.basename(path)).removesuffix(".gz")


def why_missing(folder: FolderSurvey) -> str:
    if not folder.exists and not (folder.before and folder.before.newest_file):
        titles = " or ".join(sorted(runtime.client.title for runtime in RUNTIMES))
        return f"there is no folder {folder.path}. Set `path` to its {titles} folder."
    return (
        f"the transcripts in {folder.path} are gone. Check that its disk is mounted. If they are gone for good, "
        "set `path` to the machine's other folders, or set `retired = true`."
    )
