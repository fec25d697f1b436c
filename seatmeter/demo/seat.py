"""One seat's working days, before and after the team's change."""

from random import Random

from seatmeter.demo import prompts
from seatmeter.demo.branches import MAIN, Branch, remote_of
from seatmeter.demo.claude_transcript import ClaudeTranscript
from seatmeter.demo.codex_transcript import CodexMeter, CodexTranscript
from seatmeter.demo.conversation import SHORT_REPLY, SONNET, Conversation
from seatmeter.demo.desk import Desk
from seatmeter.demo.queue import Item, Queue
from seatmeter.demo.roles import COORDINATOR, LEAD, RECEIVE_ITEMS, Role
from seatmeter.demo.subagents import fan_out, in_background
from seatmeter.demo.tools import CODEX_TOOLS, TOOLS, claim, open_pull_request
from seatmeter.demo.truth import Truth
from seatmeter.demo.workload import Workload

_SKILL_TOKENS = 2600
_STEPS_A_BATCH = 22
# Room for the longest step, and for the longest delegation, to end before the clock does.
_STEP_SECONDS = 480
_DELEGATION_SECONDS = 1200


class SimulatedSeat:
    """`scale` is at most 1, since one seat's day holds only so many steps."""

    def __init__(
        self, role: Role, desk: Desk, truth: Truth, queue: Queue, random: Random, scale: float, end: int
    ) -> None:
        self._role, self._desk, self._truth, self._queue = role, desk, truth, queue
        self._random, self._scale, self._end = random, scale, end
        # With fewer steps, the long contexts must grow faster to reach the sizes that the story needs.
        bulk = 1.0 if role.clears_above else min(3.0, scale**-0.5)
        self._work = Workload(random, bulk, CODEX_TOOLS if role.uses_codex else TOOLS)
        self._boot_tokens = sum(part.tokens for part in role.boot)
        self._branch, self._meter = MAIN, CodexMeter()
        self._context: Conversation | None = None
        self._steps_owed = 0.0

    def close(self) -> None:
        if self._context:
            self._context.close()

    def work_a_day(self, start: int, load: float, branch: Branch, *, changed: bool) -> None:
        self._branch = branch
        coordinates = self._role is COORDINATOR
        self._work.effort = "high" if changed else "medium"
        if changed:
            load *= 0.9 if coordinates else 1.26
        # A task that overruns the day's share comes out of the next day's, which keeps weeks steady.
        self._steps_owed += self._role.steps_a_day * self._scale * load
        now = max(start, self._context.now if self._context else start)
        first_of_day = True
        while self._steps_owed > 0 and now + 2 * _STEP_SECONDS < self._end:
            steps_before = len(self._truth.steps)
            if coordinates:
                context, pause = self._run_a_batch(now) if changed else self._react(now)
            else:
                context, pause = self._take_a_task(now, first_of_day=first_of_day)
            self._steps_owed -= len(self._truth.steps) - steps_before
            now, first_of_day = context.now + pause, False
        if not first_of_day and self._role.opens_pull_requests and branch.pull_request:
            self._open_pull_request(context)

    def _open_pull_request(self, context: Conversation) -> None:
        if context.now + _STEP_SECONDS < self._end:
            context.wake(self._prompt("queue"), 300)
            context.use(open_pull_request(f"{remote_of(self._desk.cwd)}/pull/{self._branch.pull_request}"), 420, 60)
            context.answer(self._work.output("answer"))

    def _react(self, now: int) -> tuple[Conversation, int]:
        context = self._resume(now, fresh=False)
        if self._random.random() < 0.58:
            self._idle(context, self._work.pick({"queue": 7, "agent_message": 1, "watchdog": 2}))
        else:
            self._task(context, self._role.steps_a_task)
        return context, self._work.around(290)

    def _run_a_batch(self, now: int) -> tuple[Conversation, int]:
        context = self._resume(now, fresh=True)
        self._task(context, _STEPS_A_BATCH)
        if self._random.random() < 0.3:
            self._idle(context, "watchdog", after=600)
        return context, self._work.around(2200, 0.3)

    def _take_a_task(self, now: int, *, first_of_day: bool) -> tuple[Conversation, int]:
        limit = self._role.clears_above
        history = self._context.cache.history if self._context else 0
        context = self._resume(now, fresh=limit is not None and (first_of_day or history > limit))
        if self._role is LEAD and self._random.random() < 0.08:
            context.model = SONNET
        elif self._random.random() < 0.02:
            context.cache.invalidate("tools_changed")
        self._task(context, self._role.steps_a_task)
        if self._random.random() < 0.12:
            self._idle(context, "watchdog", after=900)
        takes_a_break = self._random.random() < 0.15
        return context, self._random.randint(3900, 6600) if takes_a_break else self._random.randint(300, 3000)

    def _resume(self, now: int, *, fresh: bool) -> Conversation:
        first = self._context is None
        if fresh or self._context is None:
            self.close()
            desk, branch = self._desk, self._branch.name
            file = (
                CodexTranscript(desk, branch, now, self._meter)
                if desk.uses_codex
                else ClaudeTranscript(desk, branch, desk.ids.uuid())
            )
            file.boot(now, self._role.boot)
            self._context = Conversation(desk, self._truth, now, boot=self._boot_tokens, transcript=file)
        context = self._context
        context.transcript.branch = self._branch.name
        context.now, context.model, context.effort = now, self._role.model, self._work.effort
        # Codex's files hold no session name, so each of its threads needs OpenRig's prompt to name the seat.
        if first or (fresh and self._desk.uses_codex):
            context.wake(prompts.identity(self._role.session_name), 200)
            context.use(*self._work.turn("read"))
            context.answer(self._work.output("answer"))
        return context

    def _task(self, context: Conversation, typical_steps: int) -> None:
        work = self._work
        trigger = work.pick(self._role.triggers)
        item = self._next_item(context.now) if trigger == "queue" else None
        context.wake(self._prompt(trigger, item), work.around(700))
        if self._role.skill and self._random.random() < 0.7:
            context.load_skill(self._role.skill, _SKILL_TOKENS)
        for index in range(work.around(typical_steps, 0.4)):
            if context.now + _STEP_SECONDS > self._end:
                return
            if context.cache.history > self._role.compacts_above:
                context.compact(self._boot_tokens + work.around(22_000, 0.2))
                context.transcript.boot(context.now, self._role.boot)
            kind = work.pick(self._role.kinds) if index else "read"
            if kind != "delegate":
                context.use(
                    *work.turn(kind), first=claim(item.id, item.handed_off_from) if item and not index else None
                )
            elif context.now + _DELEGATION_SECONDS < self._end:
                self._delegate(context)
        context.answer(work.output("answer"))
        if item and self._role.hands_to:
            self._queue.hand_off(item, context.now, self._role.hands_to)

    def _next_item(self, now: int) -> Item | None:
        seat = self._role.session_name
        return self._queue.take(seat, now) if seat in RECEIVE_ITEMS else self._queue.create(now)

    def _delegate(self, context: Conversation) -> None:
        runs, output = self._work.runs(), self._work.output("delegate")
        if len(runs) == 1 and self._random.random() < 0.35:
            in_background(context, runs[0], output)
        else:
            fan_out(context, runs, output)

    def _idle(self, context: Conversation, trigger: str, after: int = 0) -> None:
        if context.now + after + _STEP_SECONDS > self._end:
            return
        context.now += after
        context.wake(self._prompt(trigger), self._work.around(250))
        if self._random.random() < 0.65:
            context.use(*self._work.turn("wait"))
        context.answer(self._work.output("wait"), SHORT_REPLY)

    def _prompt(self, trigger: str, item: Item | None = None) -> prompts.Prompt:
        sender = (LEAD if self._role is COORDINATOR else COORDINATOR).session_name
        match trigger:
            case "queue":
                return prompts.queue(
                    sender, self._role.session_name, item.id if item else "the refunds item has moved."
                )
            case "agent_message":
                return prompts.agent_message(sender, self._role.session_name, "The basket branch is up.")
            case "watchdog":
                return prompts.watchdog()
            case "scheduled":
                return prompts.scheduled("Release whatever has passed review.")
            case _:
                return prompts.human("Find out why the basket rounds twice, and put it right.")
