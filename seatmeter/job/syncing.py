"""The sync as a user sees it: the machines of the settings, a progress bar and a summary."""

import os
import socket
import sys
from contextlib import closing

from seatmeter.errors import Misuse
from seatmeter.etl.machines import Member, enrol, enrol_pushers
from seatmeter.etl.names import clean
from seatmeter.etl.sources.local import LocalSource, claude_folders
from seatmeter.etl.sync import Machine, SyncResult, sync
from seatmeter.job.session import Session
from seatmeter.reports.layout.words import count, size
from seatmeter.settings.home import Home
from seatmeter.settings.machines import MachineSettings

_MOST_NAMED = 3


def sync_machines(session: Session) -> bool:
    """Syncs, derives and prints what happened. Returns whether every machine was reached."""
    listed = _listed(session)
    if session.is_hub:
        enrol(session.db, [Member(name, m.account, m.push, m.retired) for name, m in listed.items()])
    else:
        _enrol_as_pusher(session, listed)
    machines = [_machine(session.home, name, m) for name, m in listed.items() if not (m.push or m.retired)]
    with closing(_Bar()) as progress:
        outcomes = sync(session.db, session.conninfo, machines, session.now, progress)
        session.refresh()
    for outcome in outcomes:
        _summarise(session, outcome)
    return not any(outcome.error for outcome in outcomes)


def _listed(session: Session) -> dict[str, MachineSettings]:
    machines = session.settings.machines
    # Naming a laptop must not stop the hub reading its own transcripts, if it has any.
    only_laptops = all(machine.push for machine in machines.values())
    if not machines or (only_laptops and any(map(os.path.isdir, claude_folders()))):
        return {_own_name(session.home): MachineSettings(), **machines}
    return machines


def _enrol_as_pusher(session: Session, listed: dict[str, MachineSettings]) -> None:
    for name, machine in listed.items():
        if machine.push:
            raise Misuse(f"machines.{name}.push: this key is for the hub's settings. Remove it here.")
    enrol_pushers(session.db, [name for name, machine in listed.items() if not machine.retired])


def _machine(home: Home, name: str, machine: MachineSettings) -> Machine:
    if machine.ssh:
        from seatmeter.etl.sources.ssh.source import SshSource

        return Machine(name, SshSource(machine.ssh, machine.path or "~/.claude", machine.timeout_seconds))
    return Machine(name, LocalSource([home.path(machine.path)] if machine.path else claude_folders()))


def _own_name(home: Home) -> str:
    """The host's name at the first sync. A laptop's changes with the network, and each would be missed."""
    kept = home.folder / "machine-name"
    if not kept.exists() or not (name := kept.read_text("utf-8").strip()):
        home.make()
        name = socket.gethostname().partition(".")[0]
        kept.write_text(name + "\n", "utf-8")
    return name


def _summarise(session: Session, outcome: SyncResult) -> None:
    name, loaded = outcome.machine, outcome.loaded
    if outcome.error:
        print(f"{name}: {outcome.error}", file=sys.stderr)
        return
    print(
        f"{name}: read {size(loaded.size)} in {count(loaded.files, 'file')}" if loaded.files else f"{name}: nothing new"
    )
    notes = [f"could not read {path}" for path in loaded.unreadable]
    for file in session.db.execute("select * from damaged_file where machine = %s order by path", [name]):
        if file.path in loaded.damaged:
            too_long = f", {file.oversized_lines} of them over 256 MB" if file.oversized_lines else ""
            notes.append(
                f"skipped {count(file.skipped_lines, 'damaged line')}{too_long}, "
                f"the first at {file.path}:{file.first_skipped_line}"
            )
    for note in notes[:_MOST_NAMED]:
        print(f"  {clean(note)}")
    if len(notes) > _MOST_NAMED:
        print(f"  and {count(len(notes) - _MOST_NAMED, 'more file')}: see `seatmeter status`")


class _Bar:
    """Draws on a terminal only, and only when told, since a thread of its own would rule out forking."""

    def __init__(self) -> None:
        self._total = 0
        self._bar = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, DownloadColumn, Progress

            columns = "Loading", BarColumn(), DownloadColumn()
            self._bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True)
            self._task = self._bar.add_task("", total=0)
            self._drawn_at = 0.0

    def expect(self, size: int) -> None:
        self._total += size
        if self._bar and size:
            self._bar.update(self._task, total=self._total)
            self._bar.start()

    def advance(self, size: int) -> None:
        if self._bar:
            self._bar.advance(self._task, size)
            if self._bar.get_time() > self._drawn_at + 0.1:
                self._drawn_at = self._bar.get_time()
                self._bar.refresh()

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
