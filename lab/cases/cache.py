"""Work that pays to put its history into the cache again."""

from lab.clients.run import Run


def short_pauses(run: Run) -> None:
    for number, step in enumerate(run.reads(3, 30_000)):
        run.script(step, *run.small_steps(1), resumes=number > 0)
        run.pause(15)
    run.script(run.failing_test, resumes=True)
