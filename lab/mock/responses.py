"""OpenAI's Responses API."""

import json
import secrets
from collections.abc import Mapping

from lab.mock.model import Call, CallKind, Json, Model, Step, text_of
from lab.mock.tokens import GPT

_LIFETIME = 1800
# The cache works in whole blocks of this many tokens.
_BLOCK = 128


def answer(model: Model, request: Json, headers: Mapping[str, str]) -> list[Json]:
    kind = _kind(request, headers)
    prompts = [item for item in request["input"] if item.get("role") == "user" or item.get("type") == "agent_message"]
    items = _items(model.next_step(kind, json.dumps(prompts)), request)
    model.bill.append(call := _priced(model, request, kind, items))
    usage = {
        "input_tokens": call.prompt,
        "input_tokens_details": {"cached_tokens": call.cache_read, "cache_write_tokens": call.cache_write_5m},
        "output_tokens": call.output,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": call.prompt + call.output,
    }
    response = {"id": _id("resp")}
    return [
        {"type": "response.created", "response": response},
        *({"type": "response.output_item.done", "item": item} for item in items),
        {"type": "response.completed", "response": response | {"usage": usage}},
    ]


def _id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(25)}"


def _kind(request: Json, headers: Mapping[str, str]) -> CallKind:
    if "format" in (request.get("text") or {}):
        return "side"
    turn = json.loads(headers.get("x-codex-turn-metadata") or "{}")
    return "compaction" if turn.get("request_kind") == "compaction" else "step"


def _items(step: Step, request: Json) -> list[Json]:
    if any(item.get("type") == "compaction_trigger" for item in request["input"]):
        return [{"type": "compaction", "id": _id("cmp"), "encrypted_content": step}]
    if isinstance(step, str):
        content = [{"type": "output_text", "text": step}]
        return [{"type": "message", "id": _id("msg"), "role": "assistant", "phase": "final_answer", "content": content}]
    return [_call(*call) for call in step]


def _call(name: str, given: Json | str) -> Json:
    call = {"name": name, "call_id": _id("call")[:29]}
    if isinstance(given, str):
        return call | {"type": "custom_tool_call", "id": _id("ctc"), "input": given}
    return call | {"type": "function_call", "id": _id("fc"), "arguments": json.dumps(given)}


def _priced(model: Model, request: Json, kind: CallKind, items: list[Json]) -> Call:
    name, fast = request["model"], request.get("service_tier") in ("priority", "fast")
    texts = [json.dumps(request.get("tools") or []), request.get("instructions") or "", *map(text_of, request["input"])]
    prefixes = model.prefixes(f"{name} {request.get('reasoning')}", texts, GPT)
    read = model.read_cache(prefixes) // _BLOCK * _BLOCK
    for prefix in prefixes:
        model.write_cache(prefix, _LIFETIME)
    new = prefixes[-1].tokens - read
    # Models before GPT-6 bill no cache writes.
    written = 0 if name.startswith("gpt-5") else new // _BLOCK * _BLOCK
    return Call(kind, name, fast, new - written, read, written, 0, GPT.count(model.modules, text_of(items)), texts)
