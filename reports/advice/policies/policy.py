"""A policy is one other way to work. It holds the wording, and the SQL function savings() prices it by its name."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar, Literal

from seatmeter.client import Client
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.advice.setting_text import Settings, in_a_sentence

CostPart = Literal["boot", "history", "output"]
WHOLE_COST: tuple[CostPart, ...] = ("boot", "history", "output")


@dataclass(frozen=True)
class Parameters:
    """With no `model`, each large model is replaced by its maker's next size down."""

    compact_at: int = 200_000
    output_cut: float = 0.3
    handover_tokens: int = 2_000
    summary_tokens: int = 10_000
    file_tokens: int = 5_000
    shell_tokens: int = 2_000
    model: str | None = None
    instruction_tokens: int = 5_000


@dataclass(frozen=True)
class Policy(ABC):
    parameters: Parameters
    # Those whose work is replayed.
    clients: Collection[Client] = ()

    name: ClassVar[str]
    # The titles of the columns that show a session's cases and their size.
    case_columns: ClassVar[tuple[str, str]]
    # What the names of its cases are, if they are worth listing.
    names_are: ClassVar[str] = ""
    # The option of `seatmeter steps` that lists its cases one by one. Without one, `contents` shows them.
    steps_option: ClassVar[str] = ""

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def assumption(self) -> str: ...

    @property
    def full_assumption(self) -> str:
        """With the clients' caveats. The clients that can follow the policy come first."""
        in_order = sorted(self.clients, key=lambda client: (self.name not in client.remedies, client.name))
        return " ".join([self.assumption, *(c.caveats[self.name] for c in in_order if self.name in c.caveats)])

    def blanks(self, savings: Savings) -> dict[str, str]:
        """What a client's wording of the action can take from the evidence."""
        return {}

    def wording_key(self, client: Client, savings: Savings) -> str:
        """The client may have a wording of its own for the cause of most of the saving."""
        with_cause = ".".join([self.name, *savings.names[:1]])
        return with_cause if with_cause in client.remedies else self.name

    def action(self, client: Client, savings: Savings) -> str:
        """What to type or set in that client, as a sentence that starts in lower case."""
        wording = client.remedies[self.wording_key(client, savings)]
        setting = in_a_sentence(client, self.settings(client, savings))
        return wording.format(client=client, parameters=self.parameters, setting=setting, **self.blanks(savings))

    def settings(self, client: Client, savings: Savings) -> Settings:
        """What the action puts into that client's settings file, if anything."""
        # A run with nothing due loads the policies too, and should not wait for Jinja.
        from jinja2.sandbox import SandboxedEnvironment

        template = SandboxedEnvironment().from_string(client.settings.get(self.name, "{}"))
        text = template.render(parameters=self.parameters, names=sorted(savings.names), **self.blanks(savings))
        return dict(json.loads(text))


class Remedy(Policy):
    """A policy that is worth recommending when it saves enough. It is only a what-if in a client that lacks it."""

    kind: ClassVar[str]
    # What its saving is spent on today, as in "large files read whole cost $31".
    measure: ClassVar[str]
    # The parts of a context's cost that the saving comes out of.
    saves_on: ClassVar[tuple[CostPart, ...]] = ("history",)
    # Other remedies for the same fault. A seat is advised only one of them. A rival takes this one's place if it
    # saves at least half as much, and `gives_way` agrees.
    rivals: ClassVar[tuple[str, ...]] = ()
    # A sentence that follows the evidence in the PDF and the terminal. The mail leaves it out.
    remark: ClassVar[str] = ""

    def gives_way(self, savings: Savings) -> bool:
        return True

    @abstractmethod
    def evidence(self, who: str, savings: Savings) -> str: ...
