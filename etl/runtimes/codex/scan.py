"""What the handlers of a rollout's lines work on."""

from datetime import datetime

from seatmeter.etl.classify.shell import Shell
from seatmeter.etl.rows.evidence import Context, Evidence
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.codex.state import ParserState, RolloutThread
from seatmeter.etl.runtimes.parser_state import load_state


class Scan:
    """One pass over a stretch of a rollout. `time` is that of the current line."""

    # These two are set by the file's first line, before any other is handled.
    thread: RolloutThread
    context: Context

    def __init__(self, position: ReadPosition, evidence: Evidence, shell: Shell) -> None:
        self.position, self.evidence, self.shell = position, evidence, shell
        self.state = load_state(position.state, ParserState)
        self.time: datetime | None = None
        if thread := self.state.thread:
            self.thread, self.context = thread, evidence.context(thread.session_id, thread.agent_id)
