"""The evidence that changes are noticed from: a few rows for each context, in place of its steps."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from sys import intern

from msgspec import Struct
from psycopg.rows import args_row

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.periods import Period

_A_DAY = timedelta(days=1)


class Stint(Struct, gc=False):
    """The steps that one context took on one setup, within three hours. `agent_type` is empty for a main thread."""

    seat: str
    runtime: str
    agent_type: str
    place: int
    old_tokenizer: bool
    folder: int
    session_id: str
    started_at: datetime
    context_key: int
    cycle: int
    model: str
    effort: str
    version: str
    fast: bool
    hour_cache: bool
    at: datetime
    last_at: datetime
    steps: int
    wake_ups: int
    finished_steps: int
    output_tokens: int
    context_tokens: int
    missed_tokens: int
    least_tokens: int
    most_tokens: int
    large_tools: list[str] | None
    large_tokens: list[int] | None
    boot_tokens: int | None
    boot_read_tokens: int
    instruction_tokens: float
    servers: str | None

    def __post_init__(self) -> None:
        # A large team has 100,000 of these, and their own copies of the names would take a third of their memory.
        self.seat, self.runtime, self.agent_type = intern(self.seat), intern(self.runtime), intern(self.agent_type)
        self.model, self.effort, self.version = intern(self.model), intern(self.effort), intern(self.version)

    @property
    def sitting(self) -> object:
        """What counts as one case. That is a session, or each stint of one that has run for over a day."""
        return (self.session_id, self.at) if self.at - self.started_at > _A_DAY else self.session_id


def read_stints(db: Connection, period: Period, seats: Collection[str] | None = None) -> dict[str, list[Stint]]:
    """By seat, the earliest first. None stands for all seats."""
    asked = {"since": period.start, "until": period.end, "seats": None if seats is None else list(seats)}
    by_seat = defaultdict(list)
    for stint in db.cursor(row_factory=args_row(Stint), binary=True).stream(
        sql_file("noticed/stints"), asked, size=2000
    ):
        by_seat[stint.seat].append(stint)
    return dict(by_seat)


def within(stints: Iterable[Stint], period: Period) -> list[Stint]:
    return [stint for stint in stints if stint.last_at >= period.start and stint.at < period.end]


def steps_of(stints: Iterable[Stint]) -> int:
    return sum(stint.steps for stint in stints)
