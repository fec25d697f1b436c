"""Whose allowance is audited."""

from dataclasses import dataclass
from datetime import time

DEFAULT = "default"
CODEX = "codex"


@dataclass(frozen=True)
class Account:
    """`reset` is a weekday (Monday is 0) and a time. `is_default` takes in readings that name no account."""

    name: str
    machines: list[str]
    is_default: bool = True
    reset: tuple[int, time] | None = None
    budget_usd: float | None = None
