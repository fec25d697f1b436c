"""Work that carries a long history, or reads it for nothing."""

from collections.abc import Callable

from lab.cases.prompts import HANDOFF
from lab.clients.claude_code import ClaudeCode
from lab.clients.run import Run
from lab.mock.model import ToolCall
from lab.texts import source_code


def a_persons_tasks(run: Run) -> None:
    tasks = [run.reads(4, 30_000, f"task_{task}") for task in range(3)]
    with run.terminal() as terminal:
        for number, reads in enumerate(tasks):
            if number:
                run.pause(70)
            if number and run.advice:
                run.start_afresh(terminal, run.advice.typed[0])
            terminal.type(run.plan(*reads, *run.small_steps(8), run.failing_test))


def handed_on_tasks(run: Run) -> None:
    tasks = [run.reads(4, 30_000, f"task_{task}") for task in range(3)]
    handover = source_code(6000, "handover")
    with run.terminal() as terminal:
        for number, reads in enumerate(tasks):
            if number and run.advice:
                run.start_afresh(terminal, run.advice.typed[0])
            handed_over = f"Read this first: {handover!r} " * bool(run.advice and number)
            reply = handover if run.advice and tasks[number + 1 :] else "Done."
            terminal.type(HANDOFF + handed_over + run.plan(*reads, *run.small_steps(20), run.failing_test, reply=reply))


def a_long_session(run: Run) -> None:
    run.script(*run.reads(run.reads_to_fill, 30_000), *run.small_steps(60), run.failing_test)


def idle_wake_ups(prompt: str) -> Callable[[Run], None]:
    """The advice is for whoever sends the prompt, and the lab stands in for them."""

    def work(run: Run) -> None:
        run.script(*run.reads(3, 30_000), run.failing_test)
        for _ in range(0 if run.advice else 3):
            run.script(said=prompt, resumes=True)

    return work


def a_background_job(run: ClaudeCode) -> None:
    reads = run.reads(3, 30_000)
    job = ToolCall("Bash", {"command": "sleep 10", "run_in_background": not run.advice})
    with run.terminal() as terminal:
        terminal.type(run.plan(*reads, run.failing_test, [job]))
        terminal.wait_until(lambda: bool(run.advice) or run.model.steps == len(reads) + 4)


def a_scheduled_wake_up(run: ClaudeCode) -> None:
    reads = run.reads(3, 30_000)
    timer = ToolCall("CronCreate", {"cron": "* * * * *", "prompt": "Any news?", "recurring": False})
    with run.terminal() as terminal:
        terminal.type(run.plan(*reads, [*run.failing_test, *[timer] * (not run.advice)]))
        terminal.wait_until(lambda: bool(run.advice) or run.model.steps == len(reads) + 3)


def a_todo_list(run: ClaudeCode) -> None:
    run.environment["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = "1"
    note = [ToolCall("TaskCreate", {"subject": "Read on", "description": "Read the next file."})]
    steps = [step for read in run.reads(5, 30_000) for step in [read, *[note] * 3 * (not run.advice)]]
    run.script(*steps, run.failing_test)
    if run.advice and any("TaskCreate" in block for block in run.model.bill[0].blocks):
        raise RuntimeError("The model is still offered a to-do list.")
