"""What a section is made of. text.py, templates/mail.html and templates/sections.html each lay all of these out.

A plain string is a paragraph, in which what stands in backticks is a command. Markup is a chart, for a PDF.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from seatmeter.reports.layout.table import Table


class Headline(NamedTuple):
    """A mail shows `kicker`, such as the week's dates, above it."""

    text: str
    kicker: str = ""


class Lede(str):
    """The paragraph under a headline."""


class Alert(str):
    """What a reader must not miss."""


class Note(str):
    """Small print."""


class Code(str):
    """Lines to copy, which are never wrapped."""


class Statement(NamedTuple):
    """A paragraph whose first sentence is bold."""

    first: str
    rest: str


class Link(NamedTuple):
    """Only a mail has one."""

    text: str
    url: str


class Footer(list[str]):
    """The small print that ends a report."""


class Bullets(list[str]):
    pass


class Terms(list[tuple[str, str]]):
    """Each is a term and what is said of it."""


class Tile(NamedTuple):
    value: str
    label: str
    change: str = ""


class Tiles(list[Tile]):
    """The key figures under a headline."""


class Card(NamedTuple):
    """A session, on the page. Closed, it shows the first three. `legend` names the layers of the picture."""

    title: str
    cost: str
    facts: str
    caption: str
    picture: Markup | None
    legend: Sequence[str]
    contents: Table
    resume: str
    command: str | None


class Drawer(NamedTuple):
    """Sessions that a reader of the page can open."""

    title: str
    cards: Sequence[Card]


class Drawers(list[Drawer]):
    pass


@dataclass(frozen=True)
class Bar:
    """`left` and `width` are percentages of the chart, and `size` of the largest cause. The two ends have no `rose`."""

    label: str
    amount: str
    left: float
    width: float
    size: float = 0
    rose: bool | None = None
    detail: str = ""
    cause: str = ""
    drawer: Drawer | None = None

    @property
    def whole_percent(self) -> int:
        """`size` as a mail's table cell takes it. The smallest cause still shows."""
        return max(round(self.size), 1)

    @property
    def text(self) -> str:
        return f"{self.label} ({self.detail})" if self.detail else self.label


class Causes(list[Bar]):
    """Why a cost moved. A PDF draws them as a waterfall."""


class Advice(NamedTuple):
    """A finding in words. A mail leaves out the last three."""

    saving: str
    status: str
    evidence: str
    action: str
    remark: str
    session: str
    command: str
    drawer: Drawer | None = None


class Findings(list[Advice]):
    pass


Block = str | Headline | Statement | Link | Footer | Bullets | Terms | Tiles | Causes | Findings | Drawers | Table
