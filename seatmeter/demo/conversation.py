"""One conversation: it keeps its clock and cache, writes its transcript and adds to the truth."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Self

from seatmeter.demo.cache import ImplicitCache, PromptCache
from seatmeter.demo.claude_transcript import ClaudeTranscript
from seatmeter.demo.codex_transcript import CodexTranscript
from seatmeter.demo.desk import Desk, Json, StepTokens
from seatmeter.demo.prompts import Prompt
from seatmeter.demo.tools import Tool, use_skill
from seatmeter.demo.truth import TrueStep, Truth

OPUS = "claude-opus-4-8"
SONNET = "claude-sonnet-4-6"
GPT = "gpt-5.5"
HAIKU = "claude-haiku-4-5-20251001"

MAIN_BOOT = 31_000
SHORT_REPLY = "Nothing for me in the queue."
LONG_REPLY = "Here is what I found, what I changed and what is left to do. " * 6

_REBUILD_TOKENS = 1024
_IDLE_REPLY_CHARACTERS = 300


class Conversation:
    """By default a main thread of Claude Code. `now` is whole Unix seconds; set it to pass time."""

    def __init__(
        self,
        desk: Desk,
        truth: Truth,
        now: int,
        *,
        boot: int = MAIN_BOOT,
        model: str = OPUS,
        effort: str | None = "medium",
        transcript: ClaudeTranscript | CodexTranscript | None = None,
    ) -> None:
        self.desk, self.truth, self.now = desk, truth, now
        self.model, self.effort = model, effort
        self.transcript = transcript or ClaudeTranscript(desk, "main", desk.ids.uuid())
        self._one_hour = isinstance(self.transcript, ClaudeTranscript) and not self.transcript.agent_id
        self.cache = ImplicitCache(boot) if desk.uses_codex else PromptCache(boot, one_hour=self._one_hour)
        self.previous: StepTokens | None = None
        self._boot = boot
        self._trigger: str | None = None
        self._stepped = self._worked = False
        self._reply_characters = 0
        truth.machines[desk.machine] = desk.root / desk.machine

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._end_wakeup()
        self.transcript.close()

    def wake(self, prompt: Prompt, tokens: int = 0) -> None:
        self._end_wakeup()
        self._trigger = prompt.trigger
        self.transcript.prompt(self.now, prompt, tokens)
        self.cache.history += tokens
        self.now += 3

    def use(self, tool: Tool, output: int, result: int, seconds: int = 10, *, first: Tool | None = None) -> None:
        """A step that calls a tool, whose result of `result` tokens arrives `seconds` later. `first` returns little."""
        *earlier, tool_use_id = self.step([first, tool] if first else [tool], output)
        if first:
            self.transcript.tool_result(self.now, earlier[0], 0, first.says, None)
        self.now += seconds
        self.receive(tool_use_id, result, says=tool.says)

    def answer(self, output: int, reply: str = LONG_REPLY) -> None:
        self.step([], output, reply)

    def step(self, tools: Sequence[Tool], output: int, reply: str = "") -> list[str]:
        """A step billed by the cache. Returns its tool-use ids, each of which `receive` answers."""
        usage, miss = self.cache.bill(self.now, self.model, self.effort, output)
        return self.record(tools, usage, reply, miss)

    def record(self, tools: Sequence[Tool], usage: StepTokens, reply: str = "", miss: str | None = None) -> list[str]:
        """A step with exactly this usage, whatever the cache holds."""
        reply = reply and self.desk.marked(reply)
        self._reply_characters += len(reply)
        self._worked |= any(tool.kind != "wait" for tool in tools)
        calls = self.transcript.response(self.now, tools, reply, usage, self.model, self.effort, miss)
        self._count(usage)
        self.now += 2 + (1 + bool(reply) + len(tools)) // 4
        return calls

    def receive(self, tool_use_id: str, tokens: int, report: Json | None = None, says: str = "") -> None:
        self.transcript.tool_result(self.now, tool_use_id, tokens, says, report)
        self.cache.history += tokens
        self.now += 1

    def load_skill(self, name: str, tokens: int) -> None:
        """In Claude Code the model asks for a skill. Codex adds it to the prompt that names it."""
        if not self.desk.uses_codex:
            self.use(use_skill(name), 60, 10, seconds=1)
        self.transcript.skill(self.now, name, tokens)
        self.cache.history += tokens

    def compact(self, tokens: int) -> None:
        self.transcript.compaction(self.now, self.cache.history, tokens, tokens - self._boot)
        self.cache.replace_history(tokens)
        self.previous = None
        self.truth.compactions += 1
        self.now += 30

    def _count(self, usage: StepTokens) -> None:
        time = datetime.fromtimestamp(self.now, UTC)
        self.truth.steps.append(TrueStep(time, self.desk.seat, self.desk.machine, self.model, *usage, self._one_hour))
        if self.previous:
            prompts = (tokens.total - tokens.output for tokens in (self.previous, usage))
            lost = min(prompts) - usage.read
            self.truth.rebuilds += lost >= _REBUILD_TOKENS
        self.previous = usage
        self._stepped = True

    def _end_wakeup(self) -> None:
        if self._trigger and self._stepped:
            self.truth.wakeups_by_trigger[self._trigger] += 1
            self.truth.idle_wakeups += (
                self._trigger not in ("human", "spawn")
                and not self._worked
                and self._reply_characters <= _IDLE_REPLY_CHARACTERS
            )
        self._stepped = self._worked = False
        self._reply_characters = 0
