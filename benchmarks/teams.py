"""Made-up teams to time: their transcripts, and homes that have loaded them."""

import json
import shutil
import sys
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.timing import CHECKOUT, SEATMETER, Timing, timed
from seatmeter.demo import write_team
from seatmeter.demo.ids import Ids
from seatmeter.demo.readings import write_readings

NOW = datetime(2026, 12, 23, 12, tzinfo=UTC)
WEEK = "week_start = '2026-12-14'"


def seatmeter(home: Path, *arguments: object, now: datetime = NOW, code: Path = CHECKOUT) -> Timing:
    return timed([SEATMETER, "--now", now.isoformat(), *arguments], home, code=code)


def team(scratch: Path, scale: float, login: int = 0, end: datetime = NOW) -> Path:
    """Eight weeks on three machines, with a meter. A scale of 1 gives about 4,900 steps a week."""
    folder = scratch / "teams" / f"{end.date()}-{scale:g}" / f"team-{login}"
    if not folder.exists():
        shutil.rmtree(draft := folder.with_suffix(".draft"), ignore_errors=True)
        # A child's peak memory starts from its parent's, so the generator must not grow this process.
        timed([sys.executable, "-m", "benchmarks.teams", draft, scale, login, end.isoformat()], draft)
        draft.rename(folder)
    return folder


def _write(folder: Path, scale: float, login: int, end: datetime) -> None:
    write_readings(write_team(folder, end=end, scale=scale, seed=login + 1), seed=login + 1)
    owner = {"type": "session-owner", "accountUuid": Ids(f"login {login}").uuid()}
    for path in folder.glob("*/projects/*/*.jsonl") if login else ():
        path.write_bytes(json.dumps(owner | {"sessionId": path.stem}).encode() + b"\n" + path.read_bytes())


def load(home: Path, teams: list[Path], seats: int = 0, now: datetime = NOW, code: Path = CHECKOUT) -> Path:
    """Makes the home, or brings it up to date, so that no timed command has to upgrade it."""
    is_new = not home.exists()
    (home / "new" / "projects").mkdir(parents=True, exist_ok=True)
    machines = {f"{path.name}-{team.name}": path for team in teams for path in sorted(team.iterdir())}
    settings = [f'[machines.{name}]\npath = "{path}"' for name, path in (machines | {"new": "new"}).items()]
    settings += [f'[[seats]]\nname = "seat-{n % seats}"\nsession = "{n:02x}*"' for n in range(256)] if seats else []
    (home / "seatmeter.toml").write_text("\n".join(settings))
    seatmeter(home, "sync", now=now, code=code)
    if is_new:
        seatmeter(home, "change", "add", "the coordinator starts fresh", "--at", "2026-12-14", now=now, code=code)
    return home


def describe(home: Path) -> str:
    query = f"""select format('%s steps stored, %s in the week, %s seats, %s machines, %s accounts',
        (select count(*) from step), sum(steps), count(*),
        (select count(*) from machine), (select count(distinct account) from account_of))
        from seat_week where {WEEK}"""
    return seatmeter(home, "psql", "-Atc", query).output.strip()


if __name__ == "__main__":
    _write(Path(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]), datetime.fromisoformat(sys.argv[4]))
