"""Follows one context's prompts, responses and results, in their order."""

import json
from copy import deepcopy
from datetime import datetime

from msgspec.structs import replace

from seatmeter.etl.classify import events, git, openrig, providers
from seatmeter.etl.classify.mcp import result_label
from seatmeter.etl.classify.shell import Shell, server_tool_in
from seatmeter.etl.classify.work import pull_request_events, work_of
from seatmeter.etl.rows.columns import LARGEST_INTEGER
from seatmeter.etl.rows.evidence import Context, Evidence
from seatmeter.etl.rows.names import clean, clean_label, is_one_word
from seatmeter.etl.rows.payers import LOCAL, LOCAL_MARK
from seatmeter.etl.rows.positions import Drift, ReadPosition
from seatmeter.etl.rows.tables import PART_OF_A_FILE, WHOLE_FILE, Event, Sighting, StepMark, WorkEvent, piece_label
from seatmeter.etl.runtimes.conversation.responses import Response, Tokens, ToolCall
from seatmeter.etl.runtimes.conversation.state import AwaitedCall, ConversationState
from seatmeter.etl.runtimes.parser_state import add_piece, as_intake, remember

PROMPT, SUMMARY, OTHER = piece_label("prompt"), piece_label("summary"), piece_label("other")
# What a parser should count for an image: a text of about as many tokens.
IMAGE_CHARS = 4000

_MOST_ACTIONS = 200
_MOST_FURTHER_CALLS = 100
# Each release adds new types of record, so a few of them prove nothing.
_MOST_ODD_RECORDS = 10


class Conversation:
    def __init__(self, state: ConversationState, evidence: Evidence, shell: Shell, position: ReadPosition) -> None:
        self.state = state
        self._evidence, self._shell, self._position = evidence, shell, position

    @property
    def context(self) -> Context:
        return self._evidence.context(self.state.session_id, self.state.agent_id)

    def subagent(self, agent_id: str, agent_type: str) -> "Conversation":
        """For a subagent whose records lie inside this conversation's."""
        own = self.state
        state = ConversationState(own.session_id, agent_id, own.version, own.copies_before, place=deepcopy(own.place))
        inner = Conversation(state, self._evidence, self._shell, self._position)
        inner.note_agent_type(agent_type)
        return inner

    def begin_in(self, folder: str, at: datetime) -> None:
        self.context.note("cwd", folder, at)
        self.state.place.enter(self.context, folder)

    def note_agent_type(self, name: str) -> None:
        self.context.note("agent_type", name if is_one_word(name) else "unknown")

    def use_model(self, model: str, provider: str) -> None:
        self.state.model, self.state.login = clean_label(model[:200]), providers.login_of(provider)

    def take_in(self, chars: int, label: str) -> None:
        add_piece(self.state.intake, chars, label)

    def take_in_skill(self, name: str, chars: int) -> None:
        self.state.skill = name if is_one_word(name) else ""
        self.take_in(chars, piece_label("skill", self.state.skill))

    def prompt(self, at: datetime, whole_text: str, chars: int) -> None:
        state, text = self.state, whole_text[:5000].lstrip()
        self.take_in(chars, PROMPT)
        if not state.agent_id and (seat := openrig.identity(text) or openrig.addressee(text)):
            self.context.note("openrig_prompt", seat, at)
        if state.busy_until and at <= state.busy_until:
            return
        if state.agent_id:
            trigger = "agent_message" if state.has_woken else "spawn"
        else:
            trigger = openrig.trigger(text) or ("script" if state.by_script else "human")
        self._evidence.events.add(events.of_prompt(self.context.key, at, trigger, whole_text.lstrip()))
        state.has_woken, state.skill = True, ""

    def step(self, response: Response) -> None:
        """A call that failed has no tokens, and is no step."""
        state = self.state
        state.busy_until, state.odd_records, state.odd_since = None, 0, None
        actions = sorted(set().union(*(self._note_call(response.at, call) for call in response.calls)))
        if not any(response.tokens):
            return
        if not state.last_step and not self._is_copy(response.at):
            self.context.note("root", "", response.at)
        self.use_model(response.model, response.provider)
        output_chars = response.reply_chars + response.thinking_chars + sum(call.chars for call in response.calls)
        state.last_step = replace(
            self._sighting(response),
            intake=as_intake(state.intake),
            actions=",".join(actions[:_MOST_ACTIONS]),
            reply_chars=min(response.reply_chars, LARGEST_INTEGER),
            output_chars=min(output_chars, LARGEST_INTEGER),
        )
        self._evidence.sightings.append(state.last_step)
        state.intake, state.further_calls = [], 0

    def result(self, at: datetime, call_id: str, output: str, chars: int, failed: bool) -> None:
        """`output` is needed only for a shell's result, and can lack its middle."""
        state = self.state
        call = state.calls.pop(call_id[:200], None) or AwaitedCall(OTHER)
        # Even an empty result has a few tokens of wrapping.
        self.take_in(chars or 1, call.label)
        if call.label.startswith("skill"):
            state.skill = call.label.split("\t")[1]
        work, place = call.work, state.place
        if work and work.names_branch and (branch := git.branch_in(output)):
            place.learn(self.context, work.ran_in, branch)
        if call.shows_an_item:
            self._evidence.events.update(events.of_result(self.context.key, at, output))
        if self._is_copy(at):
            return
        key, identity = self.context.key, clean(f"{at.isoformat()} {call_id}")
        if work and work.commits and git.did_commit(output, failed):
            self._evidence.work_events.add(WorkEvent(key, at, "commit", identity, place.branch, None, place.folder))
        if work and not failed:
            self._evidence.work_events.update(pull_request_events(key, at, identity, work, output, place))

    def summarising_call(self, response: Response) -> None:
        """It has a cost, but is no step."""
        if any(response.tokens):
            self._evidence.sightings.append(self._sighting(response))
            self._evidence.step_marks.add(StepMark(self.context.key, response.step_key, "compaction"))

    def compacted(self, at: datetime, summary_chars: int) -> None:
        self._evidence.events.add(Event(self.context.key, at, "compaction"))
        self.state.intake = [(summary_chars or 1, SUMMARY)]

    def further_call(self, response: Response) -> None:
        """A call that the client made by itself. It is billed with the step before, which is sighted once more."""
        state, step = self.state, self.state.last_step
        is_full = state.further_calls >= _MOST_FURTHER_CALLS
        if not step or is_full or self._is_copy(step.at) != self._is_copy(response.at):
            return self.summarising_call(response)
        state.further_calls += 1
        # Of a step's sightings, the one whose list sorts last counts. So the newest call goes first, its number padded.
        newest = _as_further_call(state.further_calls, self._model_and_login(response)[0], response.tokens)
        earlier = f", {step.extra_calls[1:]}" if step.extra_calls else "]"
        state.last_step = replace(step, context_key=self.context.key, extra_calls=f"[{newest}{earlier}")
        self._evidence.sightings.append(state.last_step)

    def odd_record(self, at: datetime) -> None:
        """Many of these with no step among them mean that the format has changed."""
        state = self.state
        state.odd_records, state.odd_since = state.odd_records + 1, state.odd_since or at
        if state.odd_records >= _MOST_ODD_RECORDS:
            self.lost("steps", at)

    def lost(self, what: Drift, at: datetime) -> None:
        """A record was surely a response, but is in a form that we don't know."""
        for moment in (self.state.odd_since or at, at):
            self._position.note_drift(what, moment)

    def _is_copy(self, at: datetime) -> bool:
        return bool(self.state.copies_before and at < self.state.copies_before)

    def _model_and_login(self, response: Response) -> tuple[str, str]:
        login = providers.login_of(response.provider) if response.provider else self.state.login
        model = clean_label(response.model[:200]) or self.state.model or "unknown"
        return model + LOCAL_MARK * (login == LOCAL), login

    def _sighting(self, response: Response) -> Sighting:
        state = self.state
        model, login = self._model_and_login(response)
        step = Sighting(
            self.context.key,
            response.step_key,
            response.at,
            clean(response.id),
            model,
            remoteness=2 * bool(state.agent_id) + self._is_copy(response.at),
            effort=clean_label(response.effort) or state.effort,
            version=state.version,
            branch=state.place.branch,
            folder=state.place.folder,
            skill=state.skill,
            login=login,
            finished=True,
            implicit_cache=not response.tokens.written and "claude" not in model,
        )
        return replace(step, **response.tokens.as_columns())

    def _note_call(self, at: datetime, call: ToolCall) -> set[str]:
        """Remembers what its result will need, and returns its actions."""
        through_shell = server_tool_in(call.command or "")
        tool = through_shell or clean_label(call.tool) or "unknown"
        actions, awaited = {tool}, AwaitedCall(result_label(tool), work_of("", {tool}))
        if call.command is not None and not through_shell:
            actions = self._shell.actions(call.command)
            awaited = AwaitedCall(
                result_label(tool, self._shell.program(actions)),
                work_of(call.command, actions, self.state.place.run(self.context, call.command, actions, call.workdir)),
                events.shows_an_item(actions),
            )
            self._evidence.events.update(events.of_command(self.context.key, at, call.command, actions))
        elif is_one_word(call.skill):
            awaited = AwaitedCall(piece_label("skill", call.skill))
        elif call.reads_whole_file is not None:
            awaited = AwaitedCall(result_label(tool, WHOLE_FILE if call.reads_whole_file else PART_OF_A_FILE))
        remember(self.state.calls, call.id[:200], awaited)
        return actions


def _as_further_call(part: int, model: str, tokens: Tokens) -> str:
    return f'{{"part": {part:3}, ' + json.dumps({"model": model, **tokens.as_columns()})[1:]
