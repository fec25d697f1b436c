"""Tests the fit and the forecast on Codex's real meter readings: python -m benchmarks.codex_meter CODEX_HOME...

Each time the meter rose, the audit of the moment before is asked what the meter shows. It knows the earlier readings
and the cost since. Each window's fit, and the forecast of each hour with a reading, are printed too.
"""

import sys
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.real_weeks import loaded
from seatmeter.reports.allowance.account import read_accounts
from seatmeter.reports.allowance.audit import audits_at
from seatmeter.reports.allowance.estimate.readings import load_readings

INSTANT = timedelta(microseconds=1)


def judge(session, account):
    """Prints the account's windows, and returns each estimate's error and the error of just repeating the meter."""

    def audit(moment):
        return audits_at(session.db, moment, moment, session.zone, only=account.name)[0]

    readings = load_readings(session.db, account, session.now - timedelta(3650), session.now)
    errors = []
    for before, after in pairwise(readings):
        known = audit(after.at - INSTANT)
        if after.percent > before.percent and known.ledger.fit and known.period == audit(after.at).period:
            errors.append((known.used_percent - after.percent, before.percent - after.percent))
            print(f"  {after.at:%b %d %H:%M} estimated {known.used_percent:.1f}%, read {after.percent:g}%")
    for last in {audit(reading.at).period.end: audit(reading.at) for reading in readings}.values():
        first = last.readings[0]
        print(f"  Window to {last.period.end:%b %d %H:%M}: from {first.percent:g}% to {last.readings[-1].percent:g}%,")
        print(f"    ${last.parts.cost_usd:.2f} logged, {last.unexplained_percent:.0f}% unexplained. {last.says.worth}")
    for last in {reading.at.strftime("%F %H"): audit(reading.at) for reading in reversed(readings)}.values():
        warned = " WARNED" if last.forecast and last.forecast.clearly_short else ""
        print(f"  {last.until:%b %d %H:%M}{warned} {last.says.headline}")
    return errors


def main(folders):
    errors = []
    with loaded(folders) as session:
        for account in read_accounts(session.db):
            print(account.name)
            errors += judge(session, account)
    ours, repeated = np.abs(errors).T
    print(f"\n{len(errors)} rises. How far off, in points, at the median and at most:")
    for name, off in (("The estimate", ours), ("Repeating the last reading", repeated)):
        print(f"  {name}: {np.median(off):.1f} and {off.max():.1f}")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
