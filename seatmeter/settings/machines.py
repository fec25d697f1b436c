"""The [machines] tables."""

import re
from typing import Annotated

from msgspec import Meta

from seatmeter.settings.private import private_globs, repository_names
from seatmeter.settings.table import Name, SettingsTable

Folder = Annotated[str, Meta(pattern=r"^[^\x00]+$")]


class MachineSettings(SettingsTable, frozen=True):
    path: Folder | Annotated[list[Folder], Meta(min_length=1)] | None = None
    private: Folder | list[Folder] = []
    work_repositories: Name | list[Name] = []
    ssh: Name | None = None
    push: bool = False
    login: Name | None = None
    renamed_from: Name | None = None
    account: Name | None = None
    retired: bool = False
    # None leaves it as the machine's invitation or its own settings say.
    temporary: bool | None = None
    timeout_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 60

    def __post_init__(self) -> None:
        if self.push and (self.ssh or self.path):
            raise ValueError("A machine that pushes is not read from here, so it takes no ssh or path")
        for key, entries in (("private", self.private_globs), ("work_repositories", self.work_names)):
            if self.push and entries:
                raise ValueError(f"A machine that pushes leaves out private names itself, so put {key} in its settings")
        if self.login and not (self.push or self.has_runners):
            raise ValueError("login names the Postgres login of a machine that pushes, so it needs push = true")
        if self.ssh and not _is_ssh_target(self.ssh):
            raise ValueError('ssh takes "user@host" or "user@host:port", and the folder goes in path')

    @property
    def has_runners(self) -> bool:
        """Whether it is temporary, and the settings give no place to read it from. To the hub, it then pushes."""
        return bool(self.temporary) and not (self.ssh or self.path)

    @property
    def paths(self) -> list[str]:
        """Empty for the usual folders."""
        return [self.path] if isinstance(self.path, str) else self.path or []

    @property
    def private_globs(self) -> list[str]:
        return private_globs(self.private)

    @property
    def work_names(self) -> list[str]:
        return repository_names(self.work_repositories)


def _is_ssh_target(text: str) -> bool:
    target = re.fullmatch(r"(?:[^\s:/]+@)?(?:\w[\w.-]*|\[[\w:.%]+])(?::(\d{1,5}))?", text)
    return bool(target and 0 < int(target[1] or 22) < 65536)
