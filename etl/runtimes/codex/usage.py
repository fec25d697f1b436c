"""The lines that count tokens, and so make steps."""

from datetime import timedelta
from typing import Literal

from msgspec.structs import replace

from seatmeter.etl.rows.names import clean, clean_label
from seatmeter.etl.rows.tables import Event, MeterSighting, StepMark
from seatmeter.etl.runtimes.codex import intake, logins, meter, steps
from seatmeter.etl.runtimes.codex.records import Payload, RateLimits, TokenUsage
from seatmeter.etl.runtimes.codex.scan import Scan
from seatmeter.etl.runtimes.codex.state import MeterValue
from seatmeter.etl.runtimes.runtime import sane_time


def on_usage_record(scan: Scan, record: Payload) -> None:
    if record.thread_id and clean(record.thread_id) != scan.thread.id:
        return
    if usage := _usable(scan, record.usage):
        counts = steps.counts_of(usage)
        _step(scan, clean(record.response_id or f"{scan.time} {counts}"), usage, record.model, is_reading=False)
        scan.state.last_record, scan.state.step_before_its_meter = counts, scan.evidence.sightings[-1]


def on_token_count(scan: Scan, event: Payload) -> None:
    state, counter = scan.state, event.info
    if event.rate_limits:
        _note_limits(scan, event.rate_limits, has_usage=bool(counter))
    state.step_before_its_meter = None
    if not counter:
        return
    total = counter.total_token_usage
    if not (usage := _usable(scan, counter.last_token_usage if total else None)) or not total:
        return
    id = steps.reading_id(total)
    is_repeat, state.last_reading = id == state.last_reading, id
    if state.inheriting:
        # In a reverted thread such a reading is a step of the thread's own first file, and must stay one.
        if not scan.thread.continues:
            _mark(scan, id, "inherited")
    # Newer clients log each step twice, as a record and then as a reading.
    elif not is_repeat and steps.counts_of(usage) != state.last_record:
        _step(scan, id, usage, None, is_reading=True)


def _note_limits(scan: Scan, limits: RateLimits, has_usage: bool) -> None:
    state, thread, at = scan.state, scan.thread, sane_time(scan.time)
    if (login := logins.login_after(thread, limits, at, has_usage)) != thread.login:
        thread.login = login
        scan.context.note("login", login, at)
        if (step := state.step_before_its_meter) and step.login:
            # Of a step's sightings the earliest gives the login, so this one is dated just before the record.
            scan.evidence.sightings.append(replace(step, login=login, at=step.at - timedelta(microseconds=1)))
    for value in meter.changed_values(limits, at, state.meter):
        note_meter(scan, "transcript", value)
    if credits := meter.changed_credits(limits, at, state.credits):
        state.credits = credits
        note_meter(scan, "transcript", credits)


def on_replayed_count(scan: Scan, event: Payload) -> None:
    if event.info and event.info.total_token_usage:
        scan.state.last_reading = steps.reading_id(event.info.total_token_usage)


def _usable(scan: Scan, usage: TokenUsage | None) -> TokenUsage | None:
    if not usage or usage.input_tokens is None or usage.output_tokens is None:
        scan.position.note_drift("usage", sane_time(scan.time))
        return None
    return usage if usage.input_tokens or usage.output_tokens else None


def _step(scan: Scan, id: str, usage: TokenUsage, model: str | None, is_reading: bool) -> None:
    state, at = scan.state, sane_time(scan.time)
    output_follows = not state.has_turns and not state.response
    model = clean_label(model) or state.model or state.configured_model or "unknown"
    step = steps.close_response(state, scan.thread, scan.context.key, at, id, usage, model)
    step.is_reading = is_reading
    scan.evidence.sightings.append(step)
    state.step_before_its_calls = step if output_follows else None
    state.turn_has_step, state.unknown_lines, state.unknown_since = True, 0, None


def on_compacted(scan: Scan, compaction: Payload) -> None:
    intake.take_in_summary(scan.state, compaction)
    if not scan.state.replaying:
        scan.evidence.events.add(Event(scan.context.key, sane_time(scan.time), "compaction"))
        if compaction.compaction_response_id:
            _mark(scan, clean(compaction.compaction_response_id), "compaction")


def _mark(scan: Scan, id: str, mark: Literal["compaction", "inherited"]) -> None:
    scan.evidence.step_marks.add(StepMark(scan.context.key, steps.step_key(scan.thread, id), mark))


def note_meter(scan: Scan, source: Literal["transcript", "limit_hit"], value: MeterValue) -> None:
    evidence = scan.evidence
    evidence.meter_sightings.add(
        MeterSighting(
            context_key=scan.context.key,
            machine=evidence.machine,
            runtime=evidence.runtime,
            at=value.at,
            source=source,
            limit_type=value.limit_type,
            used_percent=value.used_percent if source == "transcript" else None,
            resets_at=value.resets_at,
            login=scan.thread.login,
            limit_name=value.limit_name,
            credit_balance=value.credit_balance,
        )
    )
