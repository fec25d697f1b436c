"""Transcripts with known answers. Each is written under `root/studio`, as `Truth.machines` says."""

from random import Random

from seatmeter.demo import prompts
from seatmeter.demo.conversation import MAIN_BOOT, SHORT_REPLY, Conversation
from seatmeter.demo.desk import Desk, StepTokens
from seatmeter.demo.ids import Ids
from seatmeter.demo.roles import COORDINATOR, LEAD, ROLES
from seatmeter.demo.subagents import SubagentPlan, ToolStep, fan_out
from seatmeter.demo.tools import TOOLS
from seatmeter.demo.truth import Truth
from seatmeter.demo.workload import Workload

HANDOVER_TOKENS = 2000
READ = TOOLS["read"][0]


def desk_for(root, session_name, namespace):
    return Desk(root, "studio", session_name, "/srv/shop", Ids(f"{namespace} {session_name}"))


def write_tasks(root, *, start, tasks, fresh, seed=1):
    """The same tasks for the seat `dev-builder`, in one growing context or each in a fresh one.

    A task adds about 20,000 tokens and nothing compacts. The cache never expires between tasks.
    """
    desk = desk_for(root, "dev-builder@shop", f"tasks {start} {fresh} {seed}")
    truth, work = Truth(start.tzinfo), Workload(Random(seed))
    context = Conversation(desk, truth, int(start.timestamp()))
    for task in range(tasks):
        if fresh and task:
            context.close()
            context = Conversation(desk, truth, context.now, boot=MAIN_BOOT + HANDOVER_TOKENS)
        context.wake(prompts.queue(COORDINATOR.session_name, desk.session_name, "next."), work.around(500))
        for _ in range(work.around(9, 0.45)):
            context.use(*work.turn(work.pick({"read": 3, "edit": 4, "test": 2, "shell": 1})))
        context.answer(work.output("answer"))
        context.now += work.around(600)
    context.close()
    return truth


def write_fan_out(root, *, start, with_files):
    """The seat `dev-lead` sets five general-purpose agents on ten files, and afterwards one Explore."""

    def run(agent_type, boot, reported):
        call, answer = 150, 120
        turn = ToolStep(READ, call, reported - boot - call - answer)
        return SubagentPlan(agent_type, boot, [turn], answer, leaves_steps=with_files)

    truth = Truth(start.tzinfo)
    desk = desk_for(root, LEAD.session_name, f"fan-out {start}")
    with Conversation(desk, truth, int(start.timestamp())) as lead:
        lead.wake(prompts.human("Check these ten files."), 100)
        fan_out(lead, [run("general-purpose", 31_484, share) for share in spread(171_542, 5)], 700)
        lead.now += 120
        fan_out(lead, [run("Explore", 13_500, 16_080)], 150)
        lead.answer(200)
    return truth


def write_team_example(root, *, start):
    """Eight seats over a day and a half, with `ops-coordinator` making 27% of the reads."""
    truth = Truth(start.tzinfo)
    steps, reads, writes, output = 4381, 2_260_000_000, 25_700_000, 5_000_000
    coordinator = (700, reads * 27 // 100, 210_000, 140_000)
    rest = [total - part for total, part in zip((steps, reads, writes, output), coordinator, strict=True)]
    workers = zip(*(spread(total, 7) for total in rest), strict=True)
    for role, totals in zip(ROLES, [coordinator, *workers], strict=True):
        desk = desk_for(root, role.session_name, f"team example {start}")
        with Conversation(desk, truth, int(start.timestamp())) as context:
            if role is COORDINATOR:
                _write_exactly(context, *totals, cycle=700, steps_a_wakeup=2)
            else:
                _write_exactly(context, *totals, cycle=128, steps_a_wakeup=16)
    truth.steps.sort()
    return truth


def _write_exactly(context, steps, reads, writes, output, *, cycle, steps_a_wakeup):
    """Each step reads what the one before read and wrote, above a floor that makes the reads add up."""
    written, outputs = spread(writes, steps), spread(output, steps)
    grown = [sum(written[index - index % cycle : index]) for index in range(steps)]
    floors = spread(reads - sum(grown), steps)
    start, name = context.now, context.desk.session_name
    for index in range(steps):
        context.now = start + index * 36 * 3600 // steps
        wakeup, position = divmod(index, steps_a_wakeup)
        idle = name == COORDINATOR.session_name and wakeup % 2
        if index and index % cycle == 0:
            context.cache.history = context.previous.total
            context.compact(floors[index] + written[index])
        if position == 0:
            context.wake(prompts.queue(LEAD.session_name, name, "next."))
        usage = StepTokens(0, floors[index] + grown[index], written[index], outputs[index])
        if position == steps_a_wakeup - 1:
            context.record([], usage, SHORT_REPLY)
        else:
            kind = "wait" if idle else ("read", "edit", "read", "test")[position % 4]
            (call,) = context.record([TOOLS[kind][0]], usage)
            context.receive(call, 0)


def spread(total, parts):
    share, extra = divmod(total, parts)
    return [share + (index < extra) for index in range(parts)]
