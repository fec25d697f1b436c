"""Notices a file that goes on like a conversation while no step can be found in it."""

import re
from datetime import datetime
from typing import Literal

from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.claude_code.records import Record
from seatmeter.etl.runtimes.claude_code.state import FileState, Unanswered
from seatmeter.etl.runtimes.runtime import if_sane

# Each release adds new types of line, so a few of them prove nothing.
_MOST_ODD_LINES = 10
_MOST_TURNS = 2
_NAME_NO_SESSION = ("summary", "file-history-snapshot", "file-history-delta")
_NAMED_AS_A_TRANSCRIPT = re.compile(r"/(?:[0-9a-f-]{36}|agent-[\w-]+)\.jsonl$")


class DriftWatch:
    def __init__(self, position: ReadPosition, state: FileState) -> None:
        self._position = position
        self._state = state

    def unknown_line(self, record: Record) -> None:
        message = record.message
        if record.requestId or (message and (message.model or message.stop_reason)):
            self._position.note_drift("steps", self._time(record))
        # Only the lines of the conversation itself have a folder.
        elif record.cwd or (not self._state.threads and self._is_foreign(record)):
            signs = self._signs(record)
            signs.odd_lines += 1
            signs.follows_odd_line = True
            self._judge(signs, record)

    def response_without_usage(self, record: Record) -> None:
        """One such line among good ones is only damage."""
        signs = self._signs(record)
        if signs.lacked_usage:
            self._note("usage", signs, record)
        signs.lacked_usage = True

    def user_line(self, record: Record, answers_unseen_call: bool) -> None:
        # In a damaged file, the call may have stood on a line that was lost.
        answers_unseen_call &= not self._position.skipped_lines
        if answers_unseen_call or (self._state.unanswered and self._state.unanswered.follows_odd_line):
            signs = self._signs(record)
            # The results of calls made side by side follow each other, and are one turn.
            signs.turns += signs.follows_odd_line
            signs.odd_lines += not signs.follows_odd_line
            signs.follows_odd_line = False
            self._judge(signs, record)

    def _is_foreign(self, record: Record) -> bool:
        """Whether the file is named as a transcript, yet the line does not even name its session as most do."""
        if record.sessionId or record.type in _NAME_NO_SESSION:
            return False
        return bool(_NAMED_AS_A_TRANSCRIPT.search(self._position.path))

    def _signs(self, record: Record) -> Unanswered:
        self._state.unanswered = self._state.unanswered or Unanswered(self._time(record))
        return self._state.unanswered

    def _judge(self, signs: Unanswered, record: Record) -> None:
        if signs.turns >= _MOST_TURNS or signs.odd_lines >= _MOST_ODD_LINES:
            self._note("steps", signs, record)

    def _note(self, kind: Literal["usage", "steps"], signs: Unanswered, record: Record) -> None:
        self._position.note_drift(kind, signs.since or self._time(record))
        self._position.note_drift(kind, self._time(record))

    def _time(self, record: Record) -> datetime:
        return if_sane(record.timestamp) or self._position.modified_at
