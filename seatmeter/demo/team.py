"""The made-up team's weeks: a coordinator that carries too much, and the change that ends it."""

from contextlib import closing
from datetime import date, datetime, time, timedelta
from math import ceil
from pathlib import Path
from random import Random

from seatmeter.demo.branches import branch_on
from seatmeter.demo.desk import Desk
from seatmeter.demo.ids import Ids
from seatmeter.demo.queue import Queue
from seatmeter.demo.roles import COORDINATOR, ROLES
from seatmeter.demo.seat import SimulatedSeat
from seatmeter.demo.truth import TrueChange, Truth, first_day_of_week

CHANGE_TEXT = "coordinator starts fresh each batch"

_LOAD_BY_WEEKDAY = (1.0, 1.08, 1.05, 1.0, 0.87, 0.12, 0.06)


def write_team(
    root: Path,
    *,
    end: datetime,
    weeks: int = 8,
    seed: int = 1,
    scale: float = 1.0,
    padding: int = 0,
    marker: str = "",
) -> Truth:
    """Write `weeks` complete weeks and the running one, up to `end`, under `root/<machine>`.

    The change comes at the start of the last complete week. `scale` multiplies the steps, `padding` adds
    about that many bytes to each tool result, and `marker` goes into all conversation text.
    """
    if end.utcoffset() is None:
        raise ValueError("end needs a time zone, because weeks start at its midnight")
    if weeks < 1 or scale <= 0 or padding < 0:
        raise ValueError("weeks and scale must be above zero, and padding must not be negative")
    this_monday = first_day_of_week(end.date())
    first_day, change_day = this_monday - timedelta(weeks=weeks), this_monday - timedelta(weeks=1)
    change_at = datetime.combine(change_day, time(), end.tzinfo)
    coordinator = COORDINATOR.session_name.partition("@")[0]
    truth = Truth(end.tzinfo, change=TrueChange(change_at, CHANGE_TEXT, coordinator))
    loads = _daily_loads(first_day, end.date(), Random(f"loads {seed}"))
    # More work than a day can hold goes to further sessions of the same seats, side by side.
    lanes = ceil(scale)
    queue = Queue()
    # Every chain of hand-offs ends with the coordinator.
    for role in sorted(ROLES, key=lambda role: role is COORDINATOR):
        for lane in range(lanes):
            name = f"{seed} {role.session_name} {lane}"
            random, ids = Random(name), Ids(f"team {first_day} {name}")
            desk = Desk(
                root, role.machine, role.session_name, f"/srv/{role.project}", ids, marker, padding, role.uses_codex
            )
            with closing(SimulatedSeat(role, desk, truth, queue, random, scale / lanes, int(end.timestamp()))) as seat:
                for day, load in loads.items():
                    start = int(datetime.combine(day, time(role.starts_at_hour), end.tzinfo).timestamp())
                    start += random.randrange(5400)
                    branch = branch_on(role.project, day, first_day)
                    seat.work_a_day(start, load * random.uniform(0.9, 1.1), branch, changed=day >= change_day)
    truth.steps.sort()
    return truth


def _daily_loads(first_day: date, last_day: date, random: Random) -> dict[date, float]:
    loads = {}
    week_load = 1.0
    for offset in range((last_day - first_day).days + 1):
        day = first_day + timedelta(days=offset)
        if day.weekday() == 0:
            week_load = random.uniform(0.975, 1.025)
        loads[day] = week_load * _LOAD_BY_WEEKDAY[day.weekday()]
    return loads
