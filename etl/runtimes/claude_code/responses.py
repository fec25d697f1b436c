"""Merges the lines of one model response into one sighting. This is the loader's hottest code."""

from collections.abc import Callable
from datetime import datetime

from msgspec import Struct

from seatmeter.etl import names
from seatmeter.etl.classify.shell import Shell
from seatmeter.etl.evidence import Context, Sighting
from seatmeter.etl.names import clean, clean_label
from seatmeter.etl.runtimes.claude_code.billing import bill, counts
from seatmeter.etl.runtimes.claude_code.records import Block, Message, Record, Usage


class Response(Struct, gc=False):
    step_key: int
    at: datetime
    usage: Usage
    model: str
    message_id: str
    effort: str
    version: str
    miss_reason: str = ""
    reply_chars: int = 0
    finished: bool = False
    actions: set[str] = set()


Seen = dict[tuple[int, str, int], Response]


class Responses:
    def __init__(self, shell: Shell, on_agent_call: Callable[[Context, datetime, Block], None]) -> None:
        self._shell = shell
        self._seen: Seen = {}
        self._on_agent_call = on_agent_call

    def sightings(self) -> list[Sighting]:
        return [
            Sighting(
                key,
                r.step_key,
                r.at,
                r.message_id,
                r.model,
                *bill(r.usage, r.model)[:-1],
                remoteness,
                r.effort,
                r.version,
                actions=",".join(sorted(r.actions)),
                reply_chars=r.reply_chars,
                finished=r.finished,
                miss_reason=r.miss_reason,
            )
            for (key, _, remoteness), r in self._seen.items()
        ]

    def add(
        self, context: Context, at: datetime, remoteness: int, record: Record, message: Message, usage: Usage
    ) -> None:
        step = self._seen.get((context.key, message.id or "", remoteness))
        if step is None:
            step = _sighting(self._seen, context, at, remoteness, record, message, usage)
        if usage is not step.usage:
            _merge(step, at, record, message, usage)
        if message.stop_reason:
            step.finished = True
        if message.diagnostics and (reason := message.diagnostics.cache_miss_reason):
            named = reason.type or ""
            if named != "unavailable" and named.isidentifier():
                step.miss_reason = max(step.miss_reason, clean(named))

        content, reply_chars = message.content, 0
        if isinstance(content, str):
            reply_chars, content = len(content), None
        for block in content or ():
            if block.text:
                reply_chars += len(block.text)
            elif (tool := block.name) == "Bash":
                step.actions |= self._shell.actions((block.input and block.input.command) or "")
            elif tool:
                step.actions.add(clean_label(tool))
                if tool in ("Task", "Agent"):
                    self._on_agent_call(context, at, block)
        if reply_chars > step.reply_chars:
            step.reply_chars = reply_chars


def _sighting(
    known: Seen, context: Context, at: datetime, remoteness: int, record: Record, message: Message, usage: Usage
) -> Response:
    identity = message_id = message.id or ""
    if not names.is_provider_id(message_id):
        message_id = clean(message_id)
        identity = f"{message_id}\n{record.requestId or (context.key, counts(usage)[2:5])}"
        if seen := known.get((context.key, identity, remoteness)):
            return seen
    step = known[context.key, identity, remoteness] = Response(
        names.key(identity.encode()),
        at,
        usage,
        clean_label(message.model) or "unknown",
        message_id,
        clean_label(record.effort),
        clean_label(record.version),
    )
    return step


def _merge(step: Response, at: datetime, record: Record, message: Message, usage: Usage) -> None:
    if at < step.at:
        step.at = at
    if record.effort and record.effort != step.effort:
        step.effort = max(step.effort, clean_label(record.effort))
    if record.version and record.version != step.version:
        step.version = max(step.version, clean_label(record.version))
    if usage != step.usage or message.model != step.model:
        model = clean_label(message.model) or "unknown"
        # Output leads a bill, so it nearly always settles which is greater.
        grew = (usage.output_tokens or 0) - (step.usage.output_tokens or 0)
        if grew > 0 or (grew == 0 and bill(usage, model) > bill(step.usage, step.model)):
            step.usage, step.model = usage, model
