"""What the mock model does whatever the API: it follows plans, keeps a cache of prefixes and writes a bill."""

import hashlib
import json
import re
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lab.mock.tokens import Vocabulary
from lab.texts import source_code

Json = dict[str, Any]
CallKind = Literal["step", "compaction", "side"]
_PLAN = re.compile(r"plan-(\d+)")
_NOT_SHOWN = ("cache_control", "id", "call_id", "caller", "internal_chat_message_metadata_passthrough")
_TOKENS_AROUND_A_BLOCK = 3


class ToolCall(NamedTuple):
    name: str
    given: Json | str


# A reply that ends the turn, or the tools that the model calls at once.
Step = str | list[ToolCall]


@dataclass(frozen=True)
class Call:
    """A line of the bill. A `side` call is one of the client's own, as for a title. `input` leaves out the cache."""

    kind: CallKind
    model: str
    fast: bool
    input: int
    cache_read: int
    cache_write_5m: int
    cache_write_1h: int
    output: int
    # All that the model was shown.
    blocks: list[str] = field(repr=False)

    @property
    def prompt(self) -> int:
        return self.input + self.cache_read + self.cache_write_5m + self.cache_write_1h


class Prefix(NamedTuple):
    digest: str
    tokens: int


class Model:
    def __init__(self, modules: Path) -> None:
        self.modules = modules
        self.bill: list[Call] = []
        self.plans: list[deque[Step]] = []
        # The length of the summary that it writes in a compaction.
        self.summary_chars = 33_000
        # The seconds of all pauses so far. Nobody waits them out: only the cache's clock moves.
        self.paused = 0.0
        self._cached: dict[str, tuple[float, float]] = {}

    def plan(self, steps: Iterable[Step]) -> str:
        """The prompt that makes the model take these steps."""
        self.plans.append(deque(steps))
        return f"plan-{len(self.plans) - 1}"

    @property
    def steps(self) -> int:
        return sum(call.kind == "step" for call in self.bill)

    def has_finished(self, prompt: str) -> bool:
        return not any(self.plans[int(number)] for number in _PLAN.findall(prompt))

    def next_step(self, kind: CallKind, prompts: str) -> Step:
        if kind == "side":
            return '{"title": "Shop"}'
        latest = _PLAN.findall(prompts)[-1:]
        if kind == "compaction":
            return f"<summary>{source_code(self.summary_chars, 'summary')} plan-{''.join(latest)}</summary>"
        plan = self.plans[int(latest[0])] if latest else None
        return plan.popleft() if plan else "Done."

    def prefixes(self, cache_name: str, blocks: list[str], vocabulary: Vocabulary) -> list[Prefix]:
        digests = accumulate(blocks, lambda a, b: hashlib.sha256((a + b).encode()).hexdigest(), initial=cache_name)
        sizes = accumulate(vocabulary.count(self.modules, block) + _TOKENS_AROUND_A_BLOCK for block in blocks)
        return [*map(Prefix, [*digests][1:], sizes)]

    def read_cache(self, prefixes: list[Prefix]) -> int:
        """The tokens of the longest prefix that is still cached. A read keeps a prefix for another lifetime."""
        tokens = 0
        for prefix in prefixes:
            expiry, lifetime = self._cached.get(prefix.digest, (0, 0))
            if expiry > time.time() + self.paused:
                self.write_cache(prefix, lifetime)
                tokens = prefix.tokens
        return tokens

    def write_cache(self, prefix: Prefix, lifetime: float) -> None:
        self._cached[prefix.digest] = time.time() + self.paused + lifetime, lifetime


def text_of(block: Any) -> str:
    """What a model is shown of a block of a request."""
    if isinstance(block, list):
        return "\n".join(map(text_of, block))
    if not isinstance(block, dict):
        return str(block)
    if key := next((key for key in ("text", "content", "output", "arguments") if key in block), None):
        return text_of(block[key])
    return json.dumps({key: value for key, value in block.items() if key not in _NOT_SHOWN}, ensure_ascii=False)
