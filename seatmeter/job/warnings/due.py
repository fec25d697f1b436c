"""The warnings that hold now. Each has a key, under which `run` tells it once.

Every run comes through here, so nothing is imported or read until there may be something to say.
"""

import hashlib
from collections.abc import Container
from datetime import timedelta

from seatmeter.db.database import one, sql_file, store_value, stored_value
from seatmeter.etl.refresh import snapshot
from seatmeter.installation import Installation
from seatmeter.letter import Letter

# The digest of the evidence as it was at the last run that found nothing to warn of.
_QUIET_EVIDENCE = "evidence_with_nothing_to_warn_of"


def due_warnings(installation: Installation, told: Container[str] = ()) -> list[tuple[str, Letter]]:
    """Leaves out those whose keys are in `told`. The caller has just synced."""
    evidence = _evidence_digest(installation)
    if evidence == stored_value(installation.db, _QUIET_EVIDENCE):
        return []
    from seatmeter.job.accounts import team_accounts
    from seatmeter.job.warnings.allowance_check import needs_a_look
    from seatmeter.job.warnings.runaways import runaway_warnings

    warnings = runaway_warnings(installation, told) if installation.settings.alerts.runaway else []
    if installation.settings.warns_of_allowance:
        for account in team_accounts(installation):
            if needs_a_look(installation.db, account, installation.now):
                from seatmeter.job.warnings.windows import window_warnings

                with snapshot(installation) as db:
                    warnings += window_warnings(db, account, told, installation.now, installation.zone)
    store_value(installation.db, _QUIET_EVIDENCE, "" if warnings else evidence)
    return warnings


def _evidence_digest(installation: Installation) -> str:
    """A digest of all that a warning depends on.

    It also changes every six hours, so that work which was too little for a new forecast still gets one.
    """
    settings, now = installation.settings, installation.now
    part_of_day = now.replace(hour=now.hour // 6 * 6, minute=0, second=0, microsecond=0)
    row = one(
        installation.db, sql_file("allowance/warning_evidence"), {"since": part_of_day - timedelta(8), "now": now}
    )
    rules = settings.accounts, settings.machines, settings.alerts, settings.warns_of_allowance, installation.zone.key
    return hashlib.sha256(repr((row, rules, part_of_day)).encode()).hexdigest()
