"""Reads model-calls/calls.jsonl.record, where the client logs the calls that compact a context."""

from msgspec import Struct

from seatmeter.etl.rows import names
from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.names import clean, clean_label
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.rows.tables import Sighting, StepMark
from seatmeter.etl.runtimes.claude_code.agents import ids_in_path
from seatmeter.etl.runtimes.claude_code.billing import bill, lacks_counts
from seatmeter.etl.runtimes.claude_code.records import RECORDS, Record, Sent, branch_of
from seatmeter.etl.runtimes.parser_state import dump_state, load_state
from seatmeter.etl.runtimes.runtime import sane_time


class _Request(Struct):
    """One line says what was sent, and a later one what it cost."""

    model: str = "unknown"
    effort: str = ""
    agent_id: str = ""


class ModelCallParser:
    decoder = RECORDS

    def __init__(self, position: ReadPosition, evidence: Evidence) -> None:
        self._position = position
        self._evidence = evidence
        self._request = load_state(position.state, _Request)

    def add(self, record: Record) -> None:
        call = record.attachment
        if call and call.sent:
            self._request = _request_of(call.sent, record.agentId)
        if not (call and call.came and call.came.usage):
            return
        at, usage, request = sane_time(record.timestamp), call.came.usage, self._request
        if lacks_counts(usage, finished=True):
            self._position.note_drift("usage", at)
        context = self._evidence.context(record.sessionId or ids_in_path(self._position.path)[0], request.agent_id)
        if record.cwd:
            context.note("cwd", record.cwd, at)
        call_id = clean(call.came.requestId or f"{context.session_id} {at.isoformat()}")
        step_key = names.key(f"call\n{call_id}".encode())
        self._evidence.step_marks.add(StepMark(context.key, step_key, "compaction"))
        self._evidence.sightings.append(
            Sighting(
                context.key,
                step_key,
                at,
                call_id,
                request.model,
                *bill(usage, request.model),
                effort=request.effort,
                version=clean_label(record.version),
                branch=branch_of(record.gitBranch),
                finished=True,
            )
        )

    def finish(self) -> str:
        return dump_state(self._request)


def _request_of(sent: Sent, own_id: str | None) -> _Request:
    # The history that was sent names a subagent, if it was a subagent's context that was compacted.
    runs = (sent.history and sent.history.runs) or []
    agents = [run.agentId for run in runs if run.agentId and run.agentId != own_id]
    effort = sent.output_config.effort if sent.output_config else None
    return _Request(clean_label(sent.model) or "unknown", clean_label(effort), clean(agents[-1]) if agents else "")
