"""One conversation: it keeps its clock and cache, writes its transcript and adds to the truth."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Self

from seatmeter.demo.cache import Cache
from seatmeter.demo.prompts import Prompt
from seatmeter.demo.tools import Tool
from seatmeter.demo.transcript import Desk, Json, Transcript, Usage
from seatmeter.demo.truth import Step, Truth

OPUS = "claude-opus-4-8"
SONNET = "claude-sonnet-4-6"
HAIKU = "claude-haiku-4-5-20251001"

MAIN_BOOT = 31_000
SHORT_REPLY = "Nothing for me in the queue."
LONG_REPLY = "Here is what I found, what I changed and what is left to do. " * 6

_REBUILD_TOKENS = 1024
_IDLE_REPLY_CHARACTERS = 300


class Context:
    """A main thread, or with `parent` a subagent's. `now` is whole Unix seconds; set it to pass time."""

    def __init__(
        self,
        desk: Desk,
        truth: Truth,
        now: int,
        *,
        boot: int = MAIN_BOOT,
        model: str = OPUS,
        effort: str | None = "medium",
        parent: "Context | None" = None,
    ) -> None:
        self.desk, self.truth, self.now = desk, truth, now
        self.model, self.effort = model, effort
        self.cache = Cache(boot, one_hour=parent is None)
        self.previous: Usage | None = None
        self._trigger: str | None = None
        self._stepped = self._worked = False
        self._reply_characters = 0
        truth.machines[desk.machine] = desk.root / desk.machine
        if parent:
            self.transcript: Transcript = Transcript(desk, parent.transcript.session_id, desk.ids.agent())
        else:
            self.transcript = Transcript(desk, desk.ids.uuid())
            self.transcript.title()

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
        self.transcript.prompt(self.now, prompt)
        self.cache.history += tokens
        self.now += 3

    def use(self, tool: Tool, output: int, result: int, seconds: int = 10) -> None:
        """A step that calls one tool, whose result of `result` tokens arrives `seconds` later."""
        (tool_use_id,) = self.step([tool], output)
        self.now += seconds
        self.receive(tool_use_id, result)

    def answer(self, output: int, reply: str = LONG_REPLY) -> None:
        self.step([], output, reply)

    def step(self, tools: Sequence[Tool], output: int, reply: str = "") -> list[str]:
        """A step billed by the cache. Returns its tool-use ids, each of which `receive` answers."""
        usage, miss = self.cache.bill(self.now, self.model, self.effort, output)
        return self.record(tools, usage, reply, miss)

    def record(self, tools: Sequence[Tool], usage: Usage, reply: str = "", miss: str | None = None) -> list[str]:
        """A step with exactly this usage, whatever the cache holds."""
        desk = self.desk
        blocks: list[Json] = [{"type": "thinking", "thinking": desk.marked("Next."), "signature": "c2ln"}]
        if reply:
            text = desk.marked(reply)
            self._reply_characters += len(text)
            blocks.append({"type": "text", "text": text})
        calls = [desk.ids.provider("toolu") for _ in tools]
        for call, tool in zip(calls, tools, strict=True):
            arguments = tool.marked_input(desk.marker)
            blocks.append({"type": "tool_use", "id": call, "name": tool.name, "input": arguments})
            self._worked |= tool.kind != "wait"
        self.transcript.response(self.now, blocks, usage, self.model, self.effort, miss)
        self._count(usage)
        self.now += 2 + len(blocks) // 4
        return calls

    def receive(self, tool_use_id: str, tokens: int, report: Json | None = None) -> None:
        self.transcript.tool_result(self.now, tool_use_id, report)
        self.cache.history += tokens
        self.now += 1

    def compact(self, tokens: int) -> None:
        self.transcript.compaction(self.now, self.cache.history, tokens)
        self.cache.replace_history(tokens)
        self.previous = None
        self.truth.compactions += 1
        self.now += 30

    def _count(self, usage: Usage) -> None:
        time = datetime.fromtimestamp(self.now, UTC)
        one_hour = self.transcript.agent_id is None
        self.truth.steps.append(Step(time, self.desk.seat, self.desk.machine, self.model, *usage, one_hour))
        if self.previous:
            lost = min(self.previous.read + self.previous.write, usage.read + usage.write) - usage.read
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
