"""Makes a sighting of a step from its usage, and from the output and intake that the parser has gathered."""

from datetime import datetime

from msgspec.structs import replace

from seatmeter.etl.rows.columns import LARGEST_INTEGER
from seatmeter.etl.rows.names import key
from seatmeter.etl.rows.payers import LOCAL, LOCAL_MARK
from seatmeter.etl.rows.tables import Sighting
from seatmeter.etl.runtimes.codex.records import RunningTotal, TokenUsage
from seatmeter.etl.runtimes.codex.state import OpenResponse, ParserState, RolloutThread
from seatmeter.etl.runtimes.parser_state import as_intake

_FAST_TIERS = ("priority", "fast")
_USUAL_TIERS = ("", "default", "auto", *_FAST_TIERS)


def step_key(thread: RolloutThread, message_id: str) -> int:
    """Two threads can have equal counters, and a gateway can give them equal response ids."""
    return key(f"{thread.id}/{message_id}".encode())


def reading_id(total: RunningTotal) -> str:
    """Older clients give a response no id, so we know it by the counter's value after it."""
    return f"{total.input_tokens}-{total.cached_input_tokens}-{total.output_tokens}-{total.total_tokens}"[:100]


def counts_of(usage: TokenUsage) -> tuple[int, int, int]:
    return usage.input_tokens or 0, usage.cached_input_tokens or 0, usage.output_tokens or 0


def open_response(state: ParserState) -> OpenResponse:
    """The response under way. Once it has begun, whatever else comes in is for the next one."""
    if not state.response:
        state.response = OpenResponse(state.intake)
        state.intake, state.booting = [], False
    return state.response


def close_response(
    state: ParserState,
    thread: RolloutThread,
    context_key: int,
    at: datetime,
    message_id: str,
    usage: TokenUsage,
    model: str,
) -> Sighting:
    response, state.response = open_response(state), None
    prompt, read, output = counts_of(usage)
    read = min(read, prompt)
    written = min(usage.cache_write_input_tokens or 0, prompt - read)
    tier = state.service_tier
    # The price table knows a local model, and a tier other than standard and fast, by a mark after the name.
    mark = LOCAL_MARK if thread.login == LOCAL else "" if tier in _USUAL_TIERS else f"[{tier}]"
    return Sighting(
        context_key=context_key,
        step_key=step_key(thread, message_id),
        at=at,
        message_id=message_id,
        model=model + mark,
        output_tokens=output,
        prompt_tokens=prompt,
        input_tokens=prompt - read - written,
        cache_read_tokens=read,
        cache_write_tokens=written,
        searches=response.searches,
        fast=tier in _FAST_TIERS,
        effort=state.turn_effort or state.configured_effort,
        version=thread.version,
        branch=state.place.branch,
        folder=state.place.folder,
        skill=state.skill,
        login=thread.login,
        intake=as_intake(response.intake),
        actions=",".join(sorted(response.actions)),
        reply_chars=min(response.reply_chars, LARGEST_INTEGER),
        output_chars=min(response.output_chars, LARGEST_INTEGER),
        finished=True,
        implicit_cache=not written,
    )


def with_later_output(step: Sighting, actions: set[str], reply_chars: int, output_chars: int) -> Sighting:
    """A second sighting of a step, for the clients that log its output after its usage."""
    return replace(
        step,
        actions=",".join(sorted(actions.union(filter(None, step.actions.split(","))))),
        reply_chars=min(step.reply_chars + reply_chars, LARGEST_INTEGER),
        output_chars=min(step.output_chars + output_chars, LARGEST_INTEGER),
    )
