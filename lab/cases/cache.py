"""Work that pays to put its history into the cache again."""

from lab.clients.run import Run


def short_pauses(run: Run) -> None:
    for number, step in enumerate(run.reads(3, 30_000)):
        run.script(step, *run.small_steps(1), resumes=number > 0)
        run.pause(15)
    run.script(run.failing_test, resumes=True)


def a_long_pause(run: Run) -> None:
    reads = run.reads(14, 30_000)
    with run.terminal() as terminal:
        terminal.type(run.plan(*reads, run.failing_test))
        if run.advice:
            terminal.type(run.advice.typed[0])
            terminal.wait_until(lambda: any(call.kind == "compaction" for call in run.model.bill))
        run.pause(120)
        terminal.type(run.plan())


def a_change_of_model(run: Run) -> None:
    first, second = run.like_models
    run.flags = ["--model", first]
    run.script(*run.reads(8, 30_000), run.failing_test)
    run.flags = ["--model", first if run.advice else second]
    run.script(*run.small_steps(1), resumes=True)
