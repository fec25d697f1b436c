"""Chooses a week, and builds its report."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from seatmeter.db.database import one, same_snapshot
from seatmeter.errors import Misuse
from seatmeter.etl.refresh import refresh, snapshot
from seatmeter.installation import Installation
from seatmeter.reports.periods import Period, last_complete_week, week_of
from seatmeter.reports.weekly.figures import Report, weekly_report
from seatmeter.reports.weekly.own import OwnReports


def default_week(installation: Installation) -> Period:
    """The last complete week, or the current one while there are no steps before it."""
    refresh(installation)
    current = week_of(installation.now, installation.zone)
    first = one(installation.db, "select min(at) as at from step").at
    return (
        current
        if first and current.start <= first < installation.now
        else last_complete_week(installation.now, installation.zone)
    )


def latest_week_with_work(installation: Installation) -> Period | None:
    """The default week if it has steps, or else the latest that has."""
    week = default_week(installation)
    last = one(installation.db, "select max(at) as at from step where at < %s", [installation.now]).at
    in_week = one(
        installation.db, "select exists (select from step where at >= %s and at < %s)", [week.start, week.end]
    )
    return week if in_week.exists else last and week_of(last, installation.zone)


def chosen_week(installation: Installation, text: str | None) -> Period:
    """The week that `--week` names."""
    if text is None:
        return default_week(installation)
    week = week_of(
        installation.now if text.lower() == "current" else installation.time(text, "--week"), installation.zone
    )
    if week.start > installation.now:
        raise Misuse(f"--week: the week of {text} has not begun. Give an earlier date, or `current`.")
    return week


def build(installation: Installation, week: Period, for_terminal: bool = False, seats: Sequence[str] = ()) -> Report:
    """The team's report, or one on only the seats that match the patterns in `seats`."""
    with _team_report(installation, week, for_terminal) as team:
        if not seats:
            return team
        own = OwnReports(installation.db, team, patterns_of_people(installation).values(), for_terminal)
        for pattern in seats:
            if not own.owned([pattern]):
                raise Misuse(f"--seat: no seat matches {pattern!r}. `seatmeter seats` lists them.")
        return own.report(own.owned(seats))


def build_for_everyone(installation: Installation, week: Period) -> Report:
    """The team's report, with that of each person who worked in the week."""
    with _team_report(installation, week, False) as team:
        if not (people := patterns_of_people(installation)):
            return team
        own, reports = OwnReports(installation.db, team, people.values(), False), {}
        worked = {seat.name for seat in team.comparison.seats if seat.after.steps}
        for name, patterns in people.items():
            if not (owned := own.owned(patterns)):
                print(f"people.{name}: no seat matches, so there is no mail. `seatmeter seats` lists the seats.")
            elif owned.seats & worked:
                reports[name] = own.report(owned)
        return replace(team, people=reports)


def patterns_of_people(installation: Installation) -> dict[str, list[str]]:
    return {name: person.patterns(name) for name, person in installation.settings.people.items()}


@contextmanager
def _team_report(installation: Installation, week: Period, for_terminal: bool) -> Iterator[Report]:
    """Within the block, the database stays as the report saw it."""
    with snapshot(installation) as db, same_snapshot(db, installation.conninfo) as second_db:
        yield weekly_report(db, week, installation.now, installation.zone, second_db, for_terminal)
