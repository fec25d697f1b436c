"""Replays real weeks, and lists the runaway alerts that `run` would send: python -m benchmarks.runaways TEAM_HISTORY"""

import sys
from pathlib import Path

from benchmarks.real_weeks import loaded
from seatmeter.reports.now.runaway import active_contexts, find_bar, find_runaways
from seatmeter.reports.now.surge import find_surge

# A run comes every quarter of an hour. Those with no step since the one before can find nothing new.
RUNS = """select distinct date_bin('15 minutes', at, timestamptz '2001-01-01 00:00Z') + interval '15 minutes' as at
    from step order by 1"""


def main(folder):
    people = sorted(path for path in folder.iterdir() if path.is_dir())
    for who, folders in [("The team", people), *((f"{person.name} alone", [person]) for person in people)]:
        with loaded(folders) as session:
            db, alerts, runs = session.db, {}, session.db.execute(RUNS).fetchall()
            for run in runs:
                active = active_contexts(db, run.at)
                runaways = find_runaways(active, find_bar(db, active, run.at, None))
                for each in runaways:
                    said = f"{each.headline}. {each.where} {each.evidence}"
                    alerts.setdefault((each.active.context, each.active.last_step_at.date()), said)
                if surge := find_surge(db, active, runaways, run.at, None):
                    alerts.setdefault(("team", run.at.date()), f"{surge.headline}. {surge.evidence}")
        print(f"{who}: {len(alerts)} alerts in {len(runs):,} runs with new steps")
        for (_, day), said in alerts.items():
            print(f"  {day} {said}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
