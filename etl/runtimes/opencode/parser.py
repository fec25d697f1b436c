"""Turns the lines of an opencode session into evidence."""

from datetime import datetime

from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.names import clean, clean_label
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.conversation.conversation import IMAGE_CHARS, OTHER, Conversation
from seatmeter.etl.runtimes.conversation.responses import Response, Tokens, ToolCall
from seatmeter.etl.runtimes.conversation.state import ConversationState
from seatmeter.etl.runtimes.opencode.records import LINES, Line, Part, Usage
from seatmeter.etl.runtimes.parser_state import dump_state, load_state
from seatmeter.etl.runtimes.runtime import TeamRules, Unusable, if_sane, sane_time

# Any other tool with an underscore is an MCP server's, and starts with that server's name.
_OWN_TOOLS = ("apply_patch", "plan_enter", "plan_exit")


class SessionParser:
    decoder = LINES

    def __init__(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> None:
        self._talk = Conversation(load_state(position.state, ConversationState), evidence, rules.shell, position)

    def add(self, line: Line) -> None:
        talk, at = self._talk, sane_time(line.timestamp)
        if line.role == "session" and not talk.state.session_id:
            self._open(at, line)
        elif line.role not in ("user", "assistant"):
            talk.lost("steps", at)
        elif not talk.state.session_id:
            raise Unusable
        elif line.role == "user":
            self._add_prompt(at, line)
        else:
            self._add_response(at, line)

    def finish(self) -> str:
        return dump_state(self._talk.state)

    def _open(self, at: datetime, session: Line) -> None:
        state = self._talk.state
        state.session_id = clean(session.root or "") or "unknown"
        state.agent_id = clean(session.id or "") if session.parent else ""
        state.version, state.by_script = clean_label(session.version), bool(session.by_script)
        # A fork names no parent, but its copies keep their times.
        state.copies_before = at
        self._talk.begin_in(session.directory or "", at)
        if session.parent:
            self._talk.context.note("parent", session.parent)

    def _add_prompt(self, at: datetime, message: Line) -> None:
        """The client also writes prompts to itself: to ask for a compaction, and to go on after one."""
        typed = [part for part in message.parts if part.type == "text" and not part.synthetic]
        if typed:
            files = sum(part.type == "file" for part in message.parts)
            self._talk.prompt(at, typed[0].text or "", _length(typed, "text") + files * IMAGE_CHARS)
        self._talk.take_in(_length(message.parts, "text") - _length(typed, "text"), OTHER)

    def _add_response(self, at: datetime, message: Line) -> None:
        talk, ended = self._talk, if_sane(message.completed) or at
        calls = [part for part in message.parts if part.type == "tool"]
        response = Response(
            at,
            # The provider's id is not kept, and a fork gives its copies new ones.
            f"{at.timestamp() * 1000:.0f}",
            message.model or "",
            self._tokens(at, message.tokens or Usage()),
            message.variant or "",
            message.provider or "",
            list(map(_call, calls)),
            _length(message.parts, "text"),
            _length(message.parts, "reasoning"),
        )
        if message.is_summary:
            talk.summarising_call(response)
            if message.finish:
                talk.compacted(ended, response.reply_chars)
            return
        if talk.state.agent_id and not talk.state.last_step:
            talk.note_agent_type(message.agent or "")
        talk.step(response)
        for call in calls:
            talk.result(ended, call.call_id or "", call.text or "", call.chars or 0, bool(call.failed))
        if message.finish == "tool-calls":
            talk.state.busy_until = ended

    def _tokens(self, at: datetime, usage: Usage) -> Tokens:
        counts = usage.input, usage.cache.read, usage.cache.write, usage.output
        if None in counts:
            self._talk.lost("usage", at)
        fresh, read, written, output = (count or 0 for count in counts)
        # Up to version 1.3.15 the output included the reasoning. The total shows which it is.
        if (usage.total or 0) > fresh + read + written + output:
            output += usage.reasoning or 0
        return Tokens(fresh, read, written, output)


def _length(parts: list[Part], type: str) -> int:
    return sum([part.chars or 0 for part in parts if part.type == type])


def _call(part: Part) -> ToolCall:
    tool = part.tool or ""
    if "_" in tool and tool not in _OWN_TOOLS:
        tool = "mcp__" + tool.replace("_", "__", 1)
    return ToolCall(
        part.call_id or "",
        tool,
        part.input_chars or 0,
        command=(part.command or "") if tool == "bash" else None,
        reads_whole_file=not part.limit if tool == "read" else None,
        skill=part.skill or "",
        workdir=part.workdir or "",
    )
