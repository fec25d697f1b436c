"""One run of a real client against the mock model, in a home and a repository of its own."""

import re
import shutil
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import ClassVar

from lab.clients.terminal import Terminal
from lab.mock.model import Model, Step, ToolCall
from lab.printed import Printed
from lab.texts import source_code
from seatmeter.client import Client

LAST_WORDS, EXIT_STATUS = "FAILED test_total", 43
COLLEAGUE = "colleague"
_TIMESTAMP = re.compile(r'(?<="timestamp":")[\d-]{10}T[\d:.]{12}Z')


class Run(ABC):
    """`advice` is None in the run without it."""

    record: ClassVar[Client]
    # As npm installs it, with the pinned version.
    package: ClassVar[str]
    # The folder in its home that Seatmeter would be pointed at, and the transcripts in that folder.
    data_folder: ClassVar[str]
    transcripts: ClassVar[str]
    # How its terminal shows that it is ready for a prompt, and how it tells the model that a command failed.
    prompt_sign: ClassVar[str]
    exit_status: ClassVar[str]
    # Two models of one price, and how many files of 30,000 characters take a context a little past 200,000 tokens.
    like_models: ClassVar[tuple[str, str]]
    reads_to_fill: ClassVar[int]

    def __init__(self, folder: Path, model: Model, url: str, advice: Printed | None) -> None:
        self.model, self.url, self.advice = model, url, advice
        self.home, self.work, self._temporary = folder / "home", folder / folder.parent.name, folder / "tmp"
        # For every start of the client.
        self.flags: list[str] = []
        self.environment = {
            "PATH": f"{model.modules / '.bin'}:{Path(shutil.which('node') or '').parent}:/usr/bin:/bin",
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "CODEX_HOME": str(self.home / ".codex"),
            "TMPDIR": str(self._temporary),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
        }
        self._pauses: list[tuple[float, float]] = []
        self._has_started = False
        self._temporary.mkdir(parents=True)
        self.write({"README": "A shop.", "test.log": f"{source_code(6000, 'log')}\n{LAST_WORDS}\n"})
        self.set_up()

    @abstractmethod
    def set_up(self) -> None:
        """Writes the settings and the environment that point the client at `url`."""

    def paste(self, settings: str) -> None:
        """Puts text into the client's settings, where Seatmeter says that it goes. Only some clients are given any."""
        raise NotImplementedError

    @abstractmethod
    def command(self, prompt: str | None, resumes: bool = False) -> list[str]:
        """What runs one prompt from a script, or with None opens the client's terminal."""

    @abstractmethod
    def shell(self, command: str) -> list[ToolCall]: ...

    def start_afresh(self, terminal: Terminal, command: str) -> None:
        terminal.type(command)

    def read(self, name: str) -> Step:
        return self.shell(f"cat {name}")

    def reads(self, count: int, chars: int, prefix: str = "part") -> list[Step]:
        """Writes so many files, and gives the steps that read them."""
        names = [f"{prefix}_{number}.py" for number in range(count)]
        self.write({name: source_code(chars, name) for name in names})
        return [*map(self.read, names)]

    def small_steps(self, count: int) -> list[Step]:
        return [self.shell(f"mkdir -p build/{number}") for number in range(count)]

    @property
    def failing_test(self) -> list[ToolCall]:
        """Every case takes this step, so that we see whether the agent still learns how it ended."""
        return self.shell(f"cat test.log; exit {EXIT_STATUS}")

    def plan(self, *steps: Step, reply: str = "Done.") -> str:
        return self.model.plan([*steps, reply])

    def write(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            self.path(name).write_text(text)

    def append(self, name: str, line: str) -> None:
        with self.path(name).open("a") as file:
            print(line, file=file)

    def path(self, name: str) -> Path:
        return self.home / name[2:] if name.startswith("~/") else self.work / name

    def execute(self, *command: str) -> str:
        done = subprocess.run(
            command, cwd=self.work, env=self.environment, input="", capture_output=True, text=True, timeout=900
        )
        if done.returncode:
            raise RuntimeError(f"{command[0]} ended with {done.returncode}: {(done.stderr or done.stdout)[-500:]}")
        return done.stdout

    def script(self, *steps: Step, said: str = "", resumes: bool = False) -> None:
        self._before_the_first_start()
        self.execute(*self.command(said + self.plan(*steps), resumes))

    @contextmanager
    def terminal(self) -> Iterator[Terminal]:
        self._before_the_first_start()
        terminal = Terminal(self.execute, self._temporary / "tmux", self.model)
        try:
            terminal.open(self.command(None), self.prompt_sign)
            yield terminal
        finally:
            terminal.close()

    @contextmanager
    def as_a_colleague(self) -> Iterator[None]:
        """Within the block the client works in another copy of the repository, which the hub knows as another seat."""
        self._before_the_first_start()
        own, self.work = self.work, self.work.parent / COLLEAGUE / self.work.name
        shutil.copytree(own, self.work)
        yield
        self.work = own

    def _before_the_first_start(self) -> None:
        """By now the case has made its own settings, and the advice goes on top of those."""
        if self._has_started:
            return
        self._has_started = True
        if self.advice and self.advice.settings:
            self.paste(self.advice.settings)
        if self.advice and self.advice.instruction:
            self.append(self.record.instructions_file, self.advice.instruction)
        author = "-c user.name=dev -c user.email=dev@example.com"
        self.execute("sh", "-c", f"git init -q -b main && git add . && git {author} commit -q -m Start")

    def pause(self, minutes: float) -> None:
        self.model.paused += minutes * 60
        self._pauses.append((time.time(), minutes * 60))

    def export(self, target: Path) -> None:
        """Copies the transcripts, with each line moved back by the pauses that came after it."""

        def moved_back(timestamp: re.Match[str]) -> str:
            at = datetime.fromisoformat(timestamp[0])
            at -= timedelta(seconds=sum(seconds for began, seconds in self._pauses if began > at.timestamp()))
            return at.isoformat(timespec="milliseconds").replace("+00:00", "Z")

        for file in self.path(self.data_folder).glob(self.transcripts):
            copy = target / file.relative_to(self.path(self.data_folder))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(_TIMESTAMP.sub(moved_back, file.read_text()))
