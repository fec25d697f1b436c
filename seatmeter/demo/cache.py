"""How a context's history meets the prompt cache."""

from seatmeter.demo.desk import StepTokens

SHARED_PREFIX = 17_400
_UNCACHED_TAIL = 3
_OPENAI_LIFETIME, _OPENAI_BLOCK, _OPENAI_SHARED_PREFIX = 1800, 128, 9984


class PromptCache:
    """Add to `history` whatever enters the conversation; `bill` splits it into read and written."""

    def __init__(self, boot: int, *, one_hour: bool) -> None:
        self.history = boot
        self._lifetime = 3600 if one_hour else 300
        # Other sessions keep a main thread's system prompt warm; a subagent starts cold.
        self._cached = min(SHARED_PREFIX, boot - _UNCACHED_TAIL) if one_hour else 0
        self._last: tuple[float, str, str | None] | None = None
        self._broken_by: str | None = None
        self._shared = SHARED_PREFIX

    def invalidate(self, reason: str) -> None:
        self._broken_by = reason

    def replace_history(self, tokens: int) -> None:
        self.history = tokens
        self._cached = min(self._cached, self._shared, tokens - _UNCACHED_TAIL)
        self._last = None

    def bill(self, at: float, model: str, effort: str | None, output: int) -> tuple[StepTokens, str | None]:
        """The step's usage, and the reason for a miss where the provider would name one."""
        missed, reason = self._miss(at, model, effort)
        read = min(self._cached, self._shared) if missed else self._cached
        self._cached = self.history - _UNCACHED_TAIL
        self._last, self._broken_by = (at, model, effort), None
        self.history += output
        return StepTokens(_UNCACHED_TAIL, read, self._cached - read, output), reason

    def _miss(self, at: float, model: str, effort: str | None) -> tuple[bool, str | None]:
        if self._last is None:
            return False, None
        last_at, last_model, last_effort = self._last
        if model != last_model:
            return True, "model_changed"
        if at - last_at > self._lifetime:
            return True, "previous_message_not_found"
        return effort != last_effort or self._broken_by is not None, self._broken_by


class ImplicitCache(PromptCache):
    """OpenAI's cache bills no writes, and reads in whole blocks."""

    def __init__(self, boot: int) -> None:
        super().__init__(boot, one_hour=False)
        self._lifetime, self._cached = _OPENAI_LIFETIME, _OPENAI_SHARED_PREFIX
        self._shared = _OPENAI_SHARED_PREFIX

    def bill(self, at: float, model: str, effort: str | None, output: int) -> tuple[StepTokens, str | None]:
        tokens, _ = super().bill(at, model, effort, output)
        read = tokens.read - tokens.read % _OPENAI_BLOCK
        return StepTokens(tokens.total - output - read, read, 0, output), None
