"""Fuzzes the parsers: `pip install atheris`, then `python -m benchmarks.fuzz CORPUS -max_total_time=600`.

Each input is read as every kind of file, whole and in two parts. What it yields must fit the columns it is bound for.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["seatmeter"]):
    import seatmeter.etl.runtimes.claude_code.model_calls
    import seatmeter.etl.runtimes.claude_code.parser
    import seatmeter.etl.runtimes.codex.parser  # noqa: F401
    from tests.etl.fuzzing import SEEDS, check_any_bytes

if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup([*sys.argv, "-timeout=5", f"-artifact_prefix={corpus}/"], check_any_bytes)
    atheris.Fuzz()
