"""Runs each case without the advice, asks Seatmeter for it, and runs the case again with it."""

import json
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lab.cases.case import Case
from lab.clients.run import LAST_WORDS
from lab.hub import Hub, Synced
from lab.mock.model import Call, Model
from lab.mock.server import serving
from lab.printed import Printed

_MOST_ERROR = 0.2
# Two runs of the same work differ by a few tokens, in ids and times.
_NOISE = 0.005


@dataclass
class Side:
    """One of a case's two runs."""

    machine: str
    transcripts: Path
    bill: list[Call] = field(default_factory=list)
    usd: float = 0


class Trial:
    def __init__(self, case: Case, folder: Path) -> None:
        self.case, self._folder = case, folder
        self.plain, self.advised = (
            Side(f"{case.name}-{name}".replace(".", "-"), folder / "transcripts" / case.name / name)
            for name in ("without", "with")
        )
        self.advice: Printed | None = None
        self.faults: list[str] = []

    @property
    def saved_usd(self) -> float:
        return self.plain.usd - self.advised.usd

    def run(self, side: Side) -> None:
        # Both runs have the same paths, since the model is shown them.
        folder = self._folder / "runs" / self.case.name / "run"
        for old in (folder, side.transcripts):
            shutil.rmtree(old, ignore_errors=True)
        model = Model(self._folder / "npm" / "node_modules")
        with self.noting_faults(), serving(model) as url:
            run = self.case.client(folder, model, url, self.advice)
            self.case.work(run)
            run.export(side.transcripts)
        side.bill = model.bill
        (folder.parent / f"{side.transcripts.name}.json").write_text(json.dumps([*map(asdict, side.bill)], indent=1))
        print(f"{side.machine}: {len(side.bill)} calls", file=sys.stderr)

    def check(self, side: Side, seatmeter: Synced) -> None:
        side.usd = sum(map(seatmeter.usd, side.bill))
        if not seatmeter.agrees_with(side.machine, side.bill):
            self.faults.append(f"The sync of {side.machine} differs from the mock's bill.")
        endings = [block for call in side.bill for block in call.blocks if LAST_WORDS in block]
        if not any(self.case.client.exit_status in block for block in endings):
            self.faults.append(f"In {side.machine}, the agent did not see how the failing test ended.")

    def judge(self, advice: Printed) -> None:
        if not self._requests_differ or not any(advice.instruction in "".join(c.blocks) for c in self.advised.bill):
            self.faults.append("The advice did not change the requests.")
        if not abs(advice.usd - self.saved_usd) <= _MOST_ERROR * self.saved_usd:
            self.faults.append(f"The prediction is more than {_MOST_ERROR:.0%} off.")

    @property
    def _requests_differ(self) -> bool:
        bills = self.plain.bill, self.advised.bill
        before, after = (sum(call.prompt for call in bill) for bill in bills)
        asked, asks = ([(c.model, c.fast, c.cache_write_1h > 0) for c in bill if c.kind != "side"] for bill in bills)
        return abs(after - before) > _NOISE * before or asked != asks

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError as fault:
            self.faults.append(str(fault))


def run_trials(trials: list[Trial], hub: Hub, jobs: int) -> None:
    with _run_and_synced({trial: trial.plain for trial in trials}, hub, jobs) as seatmeter:
        for trial in trials:
            if trial.case.action and not trial.faults:
                with trial.noting_faults():
                    trial.advice = seatmeter.advice(trial.plain.machine, trial.case.client.record, trial.case.action)
    with _run_and_synced({trial: trial.advised for trial in trials if trial.advice}, hub, jobs):
        for trial in trials:
            if trial.advice and trial.advised.usd:
                trial.judge(trial.advice)


@contextmanager
def _run_and_synced(sides: dict[Trial, Side], hub: Hub, jobs: int) -> Iterator[Synced]:
    with ThreadPoolExecutor(jobs) as pool:
        [*pool.map(Trial.run, sides, sides.values())]
    finished = {trial: side for trial, side in sides.items() if not trial.faults}
    with hub.synced({side.machine: side.transcripts for side in finished.values()}) as seatmeter:
        for trial, side in finished.items():
            trial.check(side, seatmeter)
        yield seatmeter
