"""`sync` beside its peers: `python -m benchmarks.load SCRATCH [KIND:GIGABYTES ...]`.

The kinds real, current, codex and generated are timed beside ccusage, which keeps nothing.
The kind peers is the real transcripts beside codeburn and agentsview, which keep what they read.
"""

import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from pathlib import Path

from benchmarks import corpus, peers
from benchmarks.timing import SEATMETER, Options, Timing, added, in_turn, read_options, row, timed
from tests.lines import prompt, step

INPUTS = ["real:5", "current:5", "codex:5", "peers:1"]
TOTAL = ["usage", "--by", "week", "--format", "json"]
# Where each program's JSON has its total.
OUTPUT_TOKENS = dict.fromkeys(["ccusage", "agentsview"], ("totals", "outputTokens"))
OUTPUT_TOKENS |= {"codeburn": ("overview", "tokens", "output"), "Seatmeter": ("total", "output_tokens")}


def first_sync(home: Path, root: Path) -> Timing:
    shutil.rmtree(home, ignore_errors=True)
    return timed([SEATMETER, "sync"], home, root)


def two_commands(home: Path, root: Path) -> Timing:
    return added([timed([SEATMETER, *command], home, root) for command in (["sync"], TOTAL)])


def one_command(home: Path, root: Path) -> Timing:
    return timed([SEATMETER, *TOTAL, "--sync"], home, root)


def output_tokens(program: str, timing: Timing) -> str:
    """What the program counted, which shows whether it read the transcripts."""
    return f"{program} {reduce(dict.get, OUTPUT_TOKENS[program], json.loads(timing.output)):,}"


def transcripts(options: Options, kind: str, gigabytes: float) -> Path:
    root = options.scratch / f"{kind}{gigabytes:g}"
    if not root.exists():
        shutil.rmtree(draft := options.scratch / "draft", ignore_errors=True)
        getattr(corpus, f"write_{kind}")(draft, gigabytes)
        draft.rename(root)
        os.sync()
    sizes = [path.stat().st_size for path in root.rglob("*.json*")]
    print(f"\n{kind}: {sum(sizes) / 1e9:.2f} GB in {len(sizes):,} files", flush=True)
    return root


@contextmanager
def new_session(root: Path) -> Iterator[Callable[[], None]]:
    """Yields a function that adds 100 steps to it."""
    session = str(uuid.uuid4())
    path = root / "projects" / "-work-shop" / f"{session}.jsonl"

    def add_steps() -> None:
        path.parent.mkdir(exist_ok=True)
        lines = [prompt(0, session), *(step(n, session, text="Done.") for n in range(100))]
        with path.open("a") as file:
            file.writelines(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)

    try:
        yield add_steps
    finally:
        path.unlink(missing_ok=True)


def beside_ccusage(options: Options, root: Path) -> None:
    home = options.home(root.name)
    with new_session(root) as add_steps:

        def after_new_steps(answer: Callable[[Path, Path], Timing]) -> Timing:
            add_steps()
            return answer(home, root)

        sides = {"first sync": partial(first_sync, home, root)}
        for name, answer in (("sync + usage", two_commands), ("usage --sync", one_command)):
            sides[f"{name}, nothing new"] = partial(answer, home, root)
            if (root / "projects").is_dir():
                sides[f"{name}, 100 new steps"] = partial(after_new_steps, answer)
        ccusage = partial(peers.ccusage, options.scratch, options.home("ccusage"), root)
        names = list(filter(options.wants, sides))
        # This warms the disk cache, and loads the home if no first sync will.
        ccusage() if "first sync" in names else two_commands(home, root)
        peer, *ours = in_turn(ccusage, *(sides[name] for name in names), runs=options.runs)
        counted = output_tokens("Seatmeter", one_command(home, root))
    print(f"Output tokens: {output_tokens('ccusage', peer)}, {counted}")
    row("ccusage", peer)
    for name, timing in zip(names, ours, strict=True):
        row(name, timing, peer)


def beside_those_that_keep(options: Options, root: Path) -> None:
    """Each row is a sync and a total of all history. Seatmeter's ratio is to the quicker peer."""
    answers = {peer.__name__: partial(peer, options.scratch) for peer in (peers.codeburn, peers.agentsview)}
    answers["Seatmeter"] = one_command

    def answer(program: str, before: Callable[[Path], object] = lambda home: None) -> Timing:
        before(home := options.home(f"{root.name}-{program}"))
        return answers[program](home, root)

    with new_session(root) as add_steps:
        rows = {
            "first load": partial(shutil.rmtree, ignore_errors=True),
            "later, nothing new": lambda home: None,
            # Only one side adds them, so that each finds 100 since its last turn.
            "later, 100 new steps": lambda home: home.name.endswith("codeburn") and add_steps(),
        }
        if not options.wants("first load"):
            in_turn(*(partial(answer, program) for program in answers), runs=1)
        for name in filter(options.wants, rows):
            timings = in_turn(*(partial(answer, program, rows[name]) for program in answers), runs=options.runs)
            for program, timing in zip(answers, timings, strict=True):
                row(f"{name}: {program}", timing, min(timings[:-1]) if program == "Seatmeter" else None)
            print("Output tokens:", ", ".join(map(output_tokens, answers, timings)), flush=True)


if __name__ == "__main__":
    chosen = read_options(__doc__, INPUTS)
    for kind, _, size in (part.partition(":") for part in chosen.parts):
        measure = beside_those_that_keep if kind == "peers" else beside_ccusage
        measure(chosen, transcripts(chosen, kind.replace("peers", "real"), float(size) * chosen.size))
