"""Ids in the shapes that the clients and their providers use."""

from base64 import b64encode
from random import Random


class Ids:
    """The same namespace gives the same ids, and different namespaces share none."""

    def __init__(self, namespace: str) -> None:
        self._random = Random(namespace)

    def uuid(self) -> str:
        digits = self._random.randbytes(15).hex()
        return f"{digits[:8]}-{digits[8:12]}-4{digits[12:15]}-a{digits[15:18]}-{digits[18:]}"

    def timed_uuid(self, at: float) -> str:
        """A UUIDv7, which starts with its time."""
        stamp = f"{round(at * 1000):012x}"
        return f"{stamp[:8]}-{stamp[8:]}-7{self.uuid()[15:]}"

    def agent(self) -> str:
        return "a" + self._random.randbytes(8).hex()

    def provider(self, prefix: str) -> str:
        return f"{prefix}_01{b64encode(self._random.randbytes(18), b'Xy')[:22].decode()}"
