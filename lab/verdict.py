"""Prints the trials as the table in lab/README.md, and then what went wrong."""

from lab.trial import Trial


def print_table(trials: list[Trial]) -> None:
    print("| Case | Cost | Predicted | Saved | Predicted ÷ saved | Passes |\n|---|--:|--:|--:|--:|---|")
    for trial in trials:
        cells = [f"`{trial.case.name}`", f"${trial.plain.usd:.3f}", *_savings(trial), "no" if trial.faults else "yes"]
        print(f"| {' | '.join(cells)} |")
    for trial in trials:
        for fault in trial.faults:
            print(f"\n{trial.case.name}: {fault}")


def _savings(trial: Trial) -> list[str]:
    if not trial.advice or not trial.advised.usd:
        return ["", "", ""]
    predicted, saved = trial.advice.usd, trial.saved_usd
    return [f"${predicted:.3f}", f"${saved:.3f}", f"{predicted / saved:.2f}" if saved > 0 else ""]
