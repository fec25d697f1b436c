"""Work that takes in long results."""

from lab.clients.claude_code import ClaudeCode
from lab.clients.run import Run
from lab.mock.model import Step
from lab.texts import source_code


def long_outputs(run: Run) -> None:
    logs = {f"{chars}.log": source_code(chars, str(chars)) for chars in (14_000, 20_000, 28_000)}
    run.write(logs)
    run.script(*(step for log in logs for step in (run.shell(f"cat {log}"), *run.small_steps(3))), run.failing_test)


def large_files(run: ClaudeCode) -> None:
    """An agent that is given only a file's first page searches it for the rest that it needs."""
    steps: list[Step] = []
    for number, read in enumerate(run.reads(4, 45_000)):
        search = run.shell(f"grep -n 'def ' part_{number}.py | tail -n 5")
        steps += [read, *[search] * bool(run.advice), *run.small_steps(3)]
    run.script(*steps, run.failing_test)
