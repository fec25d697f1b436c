"""Work that takes in long results."""

from lab.clients.run import Run
from lab.texts import source_code


def long_outputs(run: Run) -> None:
    logs = {f"{chars}.log": source_code(chars, str(chars)) for chars in (14_000, 20_000, 28_000)}
    run.write(logs)
    run.script(*(step for log in logs for step in (run.shell(f"cat {log}"), *run.small_steps(3))), run.failing_test)
