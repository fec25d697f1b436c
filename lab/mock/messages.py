"""Anthropic's Messages API."""

import json
import secrets
from collections.abc import Iterator, Mapping

from lab.mock.model import Call, CallKind, Json, Model, text_of
from lab.mock.tokens import CLAUDE

_LIFETIMES = {"5m": 300, "1h": 3600}


def count_tokens(model: Model, request: Json, headers: Mapping[str, str]) -> Json:
    return {"input_tokens": sum(CLAUDE.count(model.modules, text_of(block)) for block in _blocks(request))}


def answer(model: Model, request: Json, headers: Mapping[str, str]) -> Json | list[Json]:
    kind = _kind(request)
    step = model.next_step(kind, _prompts(request["messages"]))
    content: list[Json] = (
        [{"type": "text", "text": step}]
        if isinstance(step, str)
        else [{"type": "tool_use", "id": _id("toolu"), "name": name, "input": given} for name, given in step]
    )
    model.bill.append(call := _priced(model, request, kind, content))
    message = {
        "id": _id("msg"),
        "type": "message",
        "role": "assistant",
        "model": call.model,
        "content": content,
        "stop_reason": "end_turn" if isinstance(step, str) else "tool_use",
        "usage": _usage(call),
    }
    return [*_events(message)] if request.get("stream") else message


def _id(prefix: str) -> str:
    return f"{prefix}_01{secrets.token_hex(11)}"


def _content(message: Json) -> list[Json]:
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _prompts(messages: list[Json]) -> str:
    return text_of([b for m in messages if m["role"] == "user" for b in _content(m) if b["type"] == "text"])


def _kind(request: Json) -> CallKind:
    latest = _prompts(request["messages"][-2:])
    if "a <summary> block" in latest:
        return "compaction"
    return "side" if "SUGGESTION MODE" in latest or not request.get("tools") else "step"


def _blocks(request: Json) -> list[Json]:
    """In the order in which they are cached. The model is shown neither a deferred tool nor the billing header."""
    tools = [tool for tool in request.get("tools", []) if not tool.get("defer_loading")]
    system = [b for b in request.get("system", []) if not b["text"].startswith("x-anthropic-billing-header")]
    return [*tools, *system, *(block for message in request["messages"] for block in _content(message))]


def _priced(model: Model, request: Json, kind: CallKind, content: list[Json]) -> Call:
    blocks, fast = _blocks(request), request.get("speed") == "fast"
    texts = [*map(text_of, blocks)]
    prefixes = model.prefixes(f"{request['model']} {fast}", texts, CLAUDE)
    marks = {place: b["cache_control"].get("ttl", "5m") for place, b in enumerate(blocks) if b.get("cache_control")}
    read = cached = model.read_cache(prefixes[: max(marks, default=-1) + 1])
    written = dict.fromkeys(_LIFETIMES, 0)
    for place, lifetime in marks.items():
        model.write_cache(prefixes[place], _LIFETIMES[lifetime])
        written[lifetime] += max(prefixes[place].tokens - cached, 0)
        cached = max(prefixes[place].tokens, cached)
    output = CLAUDE.count(model.modules, text_of(content))
    uncached = prefixes[-1].tokens - cached + 2
    return Call(kind, request["model"], fast, uncached, read, written["5m"], written["1h"], output, texts)


def _usage(call: Call) -> Json:
    return {
        "input_tokens": call.input,
        "cache_read_input_tokens": call.cache_read,
        "cache_creation_input_tokens": call.cache_write_5m + call.cache_write_1h,
        "cache_creation": {
            "ephemeral_5m_input_tokens": call.cache_write_5m,
            "ephemeral_1h_input_tokens": call.cache_write_1h,
        },
        "output_tokens": call.output,
        "service_tier": "standard",
        "speed": "fast" if call.fast else "standard",
    }


def _events(message: Json) -> Iterator[Json]:
    begun = {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 1}}
    yield {"type": "message_start", "message": message | begun}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = block | {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    yield {"type": "message_stop"}
