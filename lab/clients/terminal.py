"""A client's own terminal, driven through tmux as a person would drive it."""

import re
import time
from collections.abc import Callable
from pathlib import Path

from lab.mock.model import Model

_PATIENCE_SECONDS = 180


class Terminal:
    def __init__(self, execute: Callable[..., str], socket: Path, model: Model) -> None:
        self._execute, self._socket, self._model = execute, socket, model

    def open(self, command: list[str], prompt_sign: str) -> None:
        self._tmux("new-session", "-d", "-x", "150", "-y", "60", *command)
        self.wait_for(prompt_sign)

    def type(self, line: str) -> None:
        """Enters a prompt or a command, and waits until the client has dealt with it."""
        self._tmux("set-buffer", line, ";", "paste-buffer", "-p")
        self._settle()
        self.press("Enter")
        self.wait_until(lambda: self._model.has_finished(line))

    def press(self, *keys: str) -> None:
        for key in keys:
            self._tmux("send-keys", key)
            self._settle()

    def choose(self, entry: str) -> None:
        """Moves down a menu to this entry, and takes it."""
        for _ in range(10):
            if re.search(f"[❯›].*{entry}", self.screen):
                return self.press("Enter")
            self.press("Down")
        raise RuntimeError(f"This menu has no {entry}:\n{self.screen.strip()}")

    def wait_for(self, pattern: str) -> None:
        self.wait_until(lambda: bool(re.search(pattern, self.screen)))

    def wait_until(self, is_so: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not is_so():
            if time.monotonic() > deadline:
                raise RuntimeError(f"The client is stuck here:\n{self.screen.strip()}")
            time.sleep(0.5)
        self._settle()

    @property
    def screen(self) -> str:
        return self._tmux("capture-pane", "-p")

    def close(self) -> None:
        self._tmux("kill-server")

    def _settle(self) -> None:
        """A busy client animates its screen, so one that stands still is waiting for us."""
        before = None
        for _ in range(30):
            time.sleep(1.2)
            if before == (before := self.screen):
                return

    def _tmux(self, *words: str) -> str:
        return self._execute("tmux", "-u", "-S", str(self._socket), *words)
