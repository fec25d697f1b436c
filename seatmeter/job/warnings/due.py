"""The warnings that hold now. Each has a key, under which `run` tells it once."""

from collections.abc import Container
from functools import partial

from seatmeter.etl.refresh import snapshot
from seatmeter.installation import Installation
from seatmeter.job.warnings.own import DueWarning
from seatmeter.job.warnings.windows import window_warnings
from seatmeter.reports.allowance.account import accounts_that_can_run_out
from seatmeter.reports.now.runaway import (
    ActiveContext,
    active_contexts,
    find_bar,
    find_runaways,
    own_runaway_letter,
    runaway_letter,
)
from seatmeter.reports.now.surge import find_surge, own_surge_letter, surge_letter


def due_warnings(installation: Installation, told: Container[str] = ()) -> list[DueWarning]:
    """Leaves out those whose keys are in `told`. The caller has just synced."""
    alerts, now = installation.settings.alerts, installation.now
    warnings = _runaway_warnings(installation, told) if alerts.runaway else []
    if alerts.allowance and (accounts := accounts_that_can_run_out(installation.db, now)):
        with snapshot(installation) as db:
            for account in accounts:
                warnings += window_warnings(db, account, told, now, installation.zone)
    return warnings


def _runaway_warnings(installation: Installation, told: Container[str]) -> list[DueWarning]:
    """One a day for each context, and one for the team."""

    def key(context: ActiveContext) -> str:
        return f"runaway {context.context} {context.last_step_at.astimezone(installation.zone).date()}"

    db, now, own_usd = installation.db, installation.now, installation.settings.alerts.runaway_usd_per_hour
    active = [context for context in active_contexts(db, now) if key(context) not in told]
    runaways = find_runaways(active, find_bar(db, active, now, own_usd))
    warnings = [
        DueWarning(key(each.active), runaway_letter(each), partial(own_runaway_letter, each)) for each in runaways
    ]
    if surge := find_surge(db, active, runaways, now, own_usd):
        latest = max(context.last_step_at for context in surge.active)
        if (teams_key := f"runaway team {latest.astimezone(installation.zone).date()}") not in told:
            warnings.append(DueWarning(teams_key, surge_letter(surge), partial(own_surge_letter, surge)))
    return warnings
