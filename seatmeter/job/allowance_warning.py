"""The warnings that hold now. Each has a key, under which `run` tells it once.

Every run comes through here, so nothing is imported or read until there may be something to say.
"""

import hashlib
from collections.abc import Container
from datetime import timedelta

from seatmeter.db.database import one, setting, sql_file, store_setting
from seatmeter.job.session import Session
from seatmeter.letter import Letter

# The digest of the evidence as it was at the last run that found nothing to warn of.
_QUIET_EVIDENCE = "evidence_with_nothing_to_warn_of"


def due_warnings(session: Session, told: Container[str] = ()) -> list[tuple[str, Letter]]:
    """Leaves out those whose keys are in `told`. The caller has just synced."""
    evidence = _evidence_digest(session)
    if evidence == setting(session.db, _QUIET_EVIDENCE):
        return []
    from seatmeter.job.accounts import team_accounts
    from seatmeter.job.allowance_check import needs_a_look
    from seatmeter.job.runaway_warnings import runaway_warnings

    warnings = runaway_warnings(session, told) if session.settings.alerts.runaway else []
    if session.settings.warns_of_allowance:
        for account in team_accounts(session):
            if needs_a_look(session.db, account, session.now):
                from seatmeter.job.window_warnings import window_warnings

                with session.snapshot() as db:
                    warnings += window_warnings(db, account, told, session.now, session.zone)
    store_setting(session.db, _QUIET_EVIDENCE, "" if warnings else evidence)
    return warnings


def _evidence_digest(session: Session) -> str:
    """A digest of all that a warning depends on.

    It also changes every six hours, so that work which was too little for a new forecast still gets one.
    """
    settings, now = session.settings, session.now
    part_of_day = now.replace(hour=now.hour // 6 * 6, minute=0, second=0, microsecond=0)
    row = one(session.db, sql_file("allowance/warning_evidence"), {"since": part_of_day - timedelta(8), "now": now})
    rules = settings.accounts, settings.machines, settings.alerts, settings.warns_of_allowance, session.zone.key
    return hashlib.sha256(repr((row, rules, part_of_day)).encode()).hexdigest()
