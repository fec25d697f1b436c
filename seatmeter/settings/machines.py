"""The [machines] tables."""

import re
from typing import Annotated

from msgspec import Meta

from seatmeter.etl.rules import Name
from seatmeter.settings.section import Section


class MachineSettings(Section, frozen=True):
    path: Annotated[str, Meta(pattern=r"^[^\x00]+$")] | None = None
    ssh: Name | None = None
    push: bool = False
    account: Name | None = None
    retired: bool = False
    timeout_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 60

    def __post_init__(self) -> None:
        if self.push and (self.ssh or self.path):
            raise ValueError("A machine that pushes is not read from here, so it takes no ssh or path")
        if self.ssh and not _is_ssh_target(self.ssh):
            raise ValueError('ssh takes "user@host" or "user@host:port", and the folder goes in path')


def _is_ssh_target(text: str) -> bool:
    target = re.fullmatch(r"(?:[^\s:/]+@)?(?:\w[\w.-]*|\[[\w:.%]+])(?::(\d{1,5}))?", text)
    return bool(target and 0 < int(target[1] or 22) < 65536)
