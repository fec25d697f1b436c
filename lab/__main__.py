"""python -m lab [PATTERN...]: installs the pinned clients, runs the cases and prints their table."""

import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_cache_path

from lab.cases.registry import CASES
from lab.hub import Hub
from lab.install import install
from lab.isolation import is_isolated, start_again_isolated
from lab.trial import Trial, run_trials
from lab.verdict import print_table

_FOLDER = user_cache_path("seatmeter-lab")


def main(
    patterns: Annotated[list[str] | None, typer.Argument(help="Which cases to run, such as 'codex.*'.")] = None,
    folder: Annotated[Path, typer.Option(help="For the installs and the runs.")] = _FOLDER,
    package: Annotated[list[str] | None, typer.Option(help="NAME@VERSION, to try in place of the pinned one.")] = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many clients run at once.")] = 2,
) -> None:
    cases = [case for case in CASES if any(fnmatch(case.name, pattern) for pattern in patterns or ["*"])]
    if not cases:
        raise typer.BadParameter(f"No case matches. The cases are {', '.join(case.name for case in CASES)}.")
    folder = folder.resolve()
    if not is_isolated():
        install(folder, {case.client for case in cases}, package or [])
        start_again_isolated(folder)
    trials = [Trial(case, folder) for case in cases]
    run_trials(trials, Hub(folder / "hub"), jobs)
    print_table(trials)
    sys.exit(any(trial.faults for trial in trials))


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(main)
app()
