"""A case does the same work twice: once as it is, and once with `run.advice` followed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lab.clients.run import Run


@dataclass(frozen=True)
class Case:
    """`action` is a key of the client's remedies. With none, the case runs once, and only its bill is checked.

    The run itself pastes the printed settings and adds the printed instruction. `work` does the rest.
    """

    client: type[Run]
    action: str
    work: Callable[[Any], None]

    @property
    def name(self) -> str:
        return f"{self.client.record.name}.{self.action or 'bill'}"
