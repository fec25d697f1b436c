"""Turns the lines of a Pi session into evidence. They form a tree, and a branch that was left was billed too."""

import re
from datetime import datetime

from seatmeter.etl.classify import openrig
from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.names import clean, clean_label, is_one_word
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.conversation.conversation import OTHER, SUMMARY, Conversation
from seatmeter.etl.runtimes.conversation.state import ConversationState
from seatmeter.etl.runtimes.parser_state import dump_state, load_state
from seatmeter.etl.runtimes.pi.messages import add_message, billed, length_of
from seatmeter.etl.runtimes.pi.records import LINES, Line
from seatmeter.etl.runtimes.runtime import TeamRules, sane_time

_ID_IN_A_PATH = re.compile(r".*Z_([\w-]+)")
_IGNORED = ("session", "custom", "label", "context_edit")


class SessionParser:
    decoder = LINES

    def __init__(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> None:
        self._path = position.path
        self._talk = Conversation(load_state(position.state, ConversationState), evidence, rules.shell, position)

    def add(self, line: Line) -> None:
        talk, at = self._talk, sane_time(line.timestamp)
        if not talk.state.session_id:
            self._open(at, line if line.type == "session" else Line())
        match line.type:
            case "message" if line.message:
                add_message(talk, at, line.message)
            case "model_change":
                talk.use_model(line.modelId or "", line.provider or "")
            case "thinking_level_change":
                talk.state.effort = clean_label(line.thinkingLevel)
            case "session_info":
                self._note_name(at, line.name or "")
            case "usage":
                talk.further_call(billed(talk, at, line.usage, line.model))
            case "compaction" | "branch_summary":
                self._add_summary(at, line)
            case "custom_message":
                talk.take_in(length_of(line.content), OTHER)
            case _ if line.usage or line.message:
                talk.lost("steps", at)
            case _ if line.type not in _IGNORED:
                talk.odd_record(at)

    def finish(self) -> str:
        return dump_state(self._talk.state)

    def _open(self, at: datetime, header: Line) -> None:
        """If the header was lost, the file's name has the id."""
        talk = self._talk
        talk.state.session_id = clean(header.id or "") or _id_in(self._path) or "unknown"
        if header.cwd:
            talk.begin_in(header.cwd, at)
        if parent := _id_in(header.parentSession or ""):
            talk.context.note("forked_from", parent)
        talk.state.copies_before = at if header.parentSession else None

    def _note_name(self, at: datetime, name: str) -> None:
        if seat := openrig.seat(name):
            self._talk.context.note("openrig_title", seat, at)
        # An extension can have the model name the session, so only one word is taken to be no conversation text.
        if is_one_word(name):
            self._talk.context.note("title", name)

    def _add_summary(self, at: datetime, line: Line) -> None:
        talk = self._talk
        # Older clients do not log what it cost.
        if line.usage:
            talk.summarising_call(billed(talk, at, line.usage, None))
        if line.type == "compaction":
            talk.compacted(at, len(line.summary or ""))
        else:
            talk.take_in(len(line.summary or ""), SUMMARY)


def _id_in(path: str) -> str:
    found = _ID_IN_A_PATH.match(path[-500:])
    return clean(found[1]) if found else ""
