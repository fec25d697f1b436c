"""A piece of advice as Seatmeter prints it. The lab follows these words, and nothing that a user cannot see."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Printed:
    usd: float
    action: str
    # What to paste into the client's settings.
    settings: str

    @property
    def instruction(self) -> str:
        """The line to add to the agent's instructions."""
        return "".join(re.findall("add to .*: “(.+?)”", self.action))

    @property
    def typed(self) -> list[str]:
        """The commands and flags that it names."""
        return re.findall("`(.+?)`", self.action)
