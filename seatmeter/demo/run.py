"""Writes the made-up team into a home of its own, and runs the real main job there."""

import json
import os
import shlex
import shutil
import sys
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from seatmeter.db.cluster.file_locks import exclusively
from seatmeter.demo import Truth, write_team
from seatmeter.demo.readings import write_readings
from seatmeter.errors import Failure
from seatmeter.installation import Installation
from seatmeter.job import run as job
from seatmeter.job.opening import open_installation
from seatmeter.job.weekly.due import on_time
from seatmeter.job.weekly.issuing import record, report_folder
from seatmeter.job.weekly.reporting import build
from seatmeter.reports.compare.log import add_change
from seatmeter.reports.layout.terminal import say
from seatmeter.reports.periods import last_complete_week
from seatmeter.settings.delivery import CHAT_VARIABLE
from seatmeter.settings.file import team_zone
from seatmeter.settings.home import DEMO_TEAM_FOLDER, Home
from seatmeter.settings.model import Settings
from seatmeter.settings.times import read_clock


def run_demo(now: str | None, out: Path | None) -> int:
    own = Home.from_environment()
    own.make()
    # The variable turns chat on with no settings, and the real team must not get the made-up team's report.
    os.environ.pop(CHAT_VARIABLE, None)
    home, zone = Home(own.folder / "demo"), team_zone(Settings())
    moment = read_clock(now, zone)
    if out:
        out.mkdir(parents=True, exist_ok=True)
    with exclusively(own.folder / "demo.lock"):
        print("Writing eight weeks of transcripts for a made-up team.", flush=True)
        truth = _make_up(home, moment, zone)
        with open_installation(moment.isoformat(), home) as installation:
            if change := truth.change:
                add_change(installation.db, change.text, change.at, _short(change.seat), logged_at=change.at)
            status = job.run(installation, once_synced=_issue_the_week_before)
            folder = report_folder(installation, last_complete_week(moment, zone))
        # At a terminal the job has printed the whole answer already.
        if not sys.stdout.isatty():
            say(json.loads((folder / "report.json").read_text("utf-8"))["subject"])
        if out:
            for file in folder.iterdir():
                shutil.copy(file, out)
            print(f"Copied to: {out.absolute() / 'report.pdf'}")
    print("Beside it, digest.eml is the mail and report.html the page. To look further:")
    print(f"  SEATMETER_HOME={shlex.quote(str(home.folder))} {_command()} explain")
    return status


def _issue_the_week_before(installation: Installation) -> None:
    """Gives the demo's report advice to follow up. Early on a Monday it cannot, or that report would not yet be due."""
    week = last_complete_week(installation.now, installation.zone)
    if on_time(installation, week).at <= installation.now:
        record(installation.db, build(installation, week.shifted(-7, installation.zone), for_terminal=True))


def _command() -> str:
    """How this program was started, unless its name is enough. Under `scripts/run` it is not on the PATH."""
    program = Path(sys.argv[0])
    if program.name != "seatmeter":
        return f"{shlex.quote(sys.executable)} -m seatmeter"
    on_path = shutil.which("seatmeter")
    return "seatmeter" if on_path and program.samefile(on_path) else shlex.quote(str(program.absolute()))


def _make_up(home: Home, now: datetime, zone: ZoneInfo) -> Truth:
    if home.folder.exists() and any(home.folder.iterdir()):
        if not (home.folder / DEMO_TEAM_FOLDER).is_dir():
            raise Failure(f"{home.folder} is not the demo's, and the demo would replace it. Move it first.")
        shutil.rmtree(home.folder)
    home.make()
    (home.folder / DEMO_TEAM_FOLDER).mkdir()
    truth = write_team(home.folder / DEMO_TEAM_FOLDER, end=now.astimezone(zone))
    write_readings(truth)
    tables = [f'[machines.{name}]\npath = "{DEMO_TEAM_FOLDER}/{name}"\naccount = "default"' for name in truth.machines]
    # OpenRig's names would do. The rules only shorten them.
    tables += [
        f'[[seats]]\nname = "{_short(seat)}"\nsession = "{seat}@*"' for seat in sorted({s.seat for s in truth.steps})
    ]
    home.settings_file.write_text("\n\n".join([f'timezone = "{zone.key}"', *tables]) + "\n", "utf-8")
    return truth


def _short(seat: str) -> str:
    """dev-lead becomes lead. api-builder and web-builder stay whole, or they would be one seat."""
    return seat if seat.endswith("builder") else seat.partition("-")[2]
