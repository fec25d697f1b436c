"""Notes outside the database of who got which letter, so that a restored database repeats none."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

_MOST_KEPT = 2000


class Receipt(msgspec.Struct, frozen=True):
    kind: str
    key: str
    message_id: str
    steps: int | None
    complete: bool
    address: str
    sent_at: datetime
    person: str = ""


@dataclass(frozen=True)
class Receipts:
    """Each folder holds a copy. One that cannot be read or written is passed over: the database has them too."""

    folders: Sequence[Path]

    def of(self, kind: str, key: str, person: str) -> dict[str, Receipt]:
        """By address, in lower case."""
        return {r.address.lower(): r for r in self._read() if (r.kind, r.key, r.person) == (kind, key, person)}

    def add(self, receipts: Iterable[Receipt]) -> None:
        self._write([*self._read(), *receipts])

    def forget(self, message_id: str) -> None:
        self._write([receipt for receipt in self._read() if receipt.message_id != message_id])

    def _read(self) -> list[Receipt]:
        found: list[Receipt] = []
        for folder in self.folders:
            with suppress(OSError, msgspec.DecodeError):
                found += msgspec.json.decode((folder / "sent.json").read_bytes(), type=list[Receipt])
        return sorted(set(found), key=lambda receipt: receipt.sent_at)

    def _write(self, receipts: list[Receipt]) -> None:
        for folder in self.folders:
            with suppress(OSError):
                draft = folder / ".sent.json"
                draft.touch(0o600)
                draft.write_bytes(msgspec.json.encode(receipts[-_MOST_KEPT:]))
                draft.replace(folder / "sent.json")
