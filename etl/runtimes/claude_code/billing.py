"""What one response was billed for, and whether a plan could cover it."""

import json
import re
from functools import lru_cache

from msgspec import UNSET

from seatmeter.etl.rows.names import clean
from seatmeter.etl.runtimes.claude_code.records import Iteration, Message, Tokens, Usage

# Output, prompt, input, read, write, 1-hour write, searches, fast, US only and extra calls, as in a Sighting.
# Of two sightings of a step the greater bill counts, here and in sql/derive.
Bill = tuple[int, int, int, int, int, int, int, bool, bool, str]

_COLUMNS = (
    "output_tokens",
    "prompt_tokens",
    "input_tokens",
    "cache_read_tokens",
    "cache_write_tokens",
    "cache_write_1h_tokens",
)
_SMALLEST_PROMPT_TOKENS = 20
_CLOUD_IDS = ("msg_bdrk_", "msg_vrtx_")
_BEDROCK_ID = re.compile(r"(?:[a-z-]+\.)?anthropic\.[\w.:-]+")


def is_outside_any_plan(message: Message, credential: str) -> bool:
    """A plan covers only Anthropic's models. Older clients log no credential, but a cloud's ids give it away."""
    return _is_another_makers(message.model) or (not credential and (message.id or "").startswith(_CLOUD_IDS))


@lru_cache(maxsize=256)
def _is_another_makers(model: str | None) -> bool:
    return bool(model and not re.search("claude|opus|sonnet|haiku|fable|mythos", model.lower()))


def billed_model(model: str | None, requested: str) -> str | None:
    """On Bedrock the response has the plain name, and only the requested id has the region, which sets the price."""
    id = _BEDROCK_ID.search(requested)
    return id[0] if id and model and model in id[0] else model


def counts(tokens: Tokens) -> tuple[int, int, int, int, int, int]:
    fresh = tokens.input_tokens or 0
    read = tokens.cache_read_input_tokens or 0
    write = tokens.cache_creation_input_tokens or 0
    split = tokens.cache_creation
    hour = (split.ephemeral_1h_input_tokens or 0) if split else 0
    return tokens.output_tokens or 0, fresh + read + write, fresh, read, write, hour if hour < write else write


def lacks_counts(usage: Usage, finished: bool) -> bool:
    """Whether counts that every response has are missing, as they would be if the client had renamed them."""
    no_input, no_output = usage.input_tokens is UNSET, usage.output_tokens is UNSET
    if (no_input and no_output) or (finished and (no_input or no_output)):
        return True
    no_cache = usage.cache_read_input_tokens is UNSET and usage.cache_creation_input_tokens is UNSET
    # A gateway with no cache leaves those counts out too, but then the whole prompt is in `input_tokens`.
    is_only_a_remainder = finished and 0 < (usage.input_tokens or 0) < _SMALLEST_PROMPT_TOKENS
    return no_cache and (usage.cache_creation is not None or is_only_a_remainder)


def bill(usage: Usage, model: str) -> Bill:
    output, prompt, fresh, read, write, hour = counts(usage)
    extra_calls = ""
    calls = usage.iterations
    if calls and (len(calls) > 1 or calls[0].type != "message"):
        fell_back = any(call.type == "fallback_message" for call in calls)
        messages = [call for call in calls if call.type == "message"]
        if len(messages) > 1 and not fell_back:
            prompt = counts(messages[-1])[1]
        extra_calls = _as_json([call for call in calls if _is_extra(call, fell_back)], model)
    tools = usage.server_tool_use
    searches = (tools.web_search_requests or 0) if tools else 0
    fast, us_only = usage.speed == "fast", usage.inference_geo == "us"
    return output, prompt, fresh, read, write, hour, searches, fast, us_only, extra_calls


def _is_extra(call: Iteration, fell_back: bool) -> bool:
    if call.type == "message":
        return fell_back and bool(call.output_tokens)
    return call.type in ("advisor_message", "compaction")


def _as_json(calls: list[Iteration], model: str) -> str:
    """The calls as rows of the step table, for sql/derive."""
    rows = [
        {"part": part, "model": clean(call.model or model), **dict(zip(_COLUMNS, counts(call), strict=True))}
        for part, call in enumerate(calls, 1)
    ]
    return json.dumps(rows) if rows else ""
