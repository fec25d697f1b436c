"""Which of the lab's settings are noticed: `python -m benchmarks.noticing_lab FOLDER`, after a run of the lab there.

Each case becomes a seat that repeats the real client's run without the setting for a week, and the run with it for the
next. The copies differ only in their ids and times.
"""

import re
import sys
import tempfile
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.real_weeks import loaded
from lab.clients.run import COLLEAGUE
from seatmeter.reports.compare.noticed.figures import Setups
from seatmeter.reports.compare.noticed.sentences import told
from seatmeter.reports.periods import Period

MONDAY = datetime(2026, 12, 14, tzinfo=UTC)
DAYS = 5
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?=[.Z])")
# The last eight characters of a session's, a message's, a call's or an agent's id.
_ID = re.compile(r"(?:(?<=-[0-9a-f]{4})[0-9a-f]{8}|(?:(?<=\w{14})[0-9a-f]{8}|(?<=_\w{18})\w{6}))(?=[\"./]|$)")


def copy_run(run, target, start):
    texts = {path.relative_to(run): path.read_text() for path in run.rglob("*.json*") if path.is_file()}
    texts = {name: text for name, text in texts.items() if f"/{COLLEAGUE}/" not in text}
    first = min(min(re.findall(f'"timestamp":\\s*"({_TIME.pattern})', text), default="9") for text in texts.values())
    later = start.replace(tzinfo=None) - datetime.fromisoformat(first)

    def renamed(text):
        return _ID.sub(lambda id: f"{zlib.crc32(f'{id[0]}{start}'.encode()):08x}"[: len(id[0])], text)

    for name, text in texts.items():
        path = target / renamed(str(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_TIME.sub(lambda time: (datetime.fromisoformat(time[0]) + later).isoformat(), renamed(text)))


def main():
    cases = [case for case in sorted(Path(sys.argv[1], "transcripts").iterdir()) if (case / "with").is_dir()]
    with tempfile.TemporaryDirectory() as scratch:
        seats = {case.name.replace(".", "-"): case for case in cases}
        for seat, case in seats.items():
            for day in range(DAYS):
                copy_run(case / "without", Path(scratch, seat), MONDAY + timedelta(day - 7, hours=9))
                copy_run(case / "with", Path(scratch, seat), MONDAY + timedelta(day, hours=9))
        with loaded([Path(scratch, seat) for seat in seats]) as installation:
            setups = Setups.read(installation.db, Period(MONDAY, MONDAY + timedelta(7)), UTC)
            noticed = setups.new()
    for seat in seats:
        said = [told([change], UTC, alone=True) for change in noticed if change.seat == seat]
        print(f"{seat:38}", " ".join(said) or "–")


if __name__ == "__main__":
    main()
