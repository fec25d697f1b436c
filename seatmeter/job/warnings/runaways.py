"""The warnings of runaway seats, one for each context and day."""

from collections.abc import Container

from seatmeter.db.database import store_value, stored_value
from seatmeter.installation import Installation
from seatmeter.letter import Letter
from seatmeter.reports.now.runaway import ActiveContext, active_contexts, find_bar, find_runaways, runaway_letter

_KNOWN_BAR = "runaway_bar"


def runaway_warnings(installation: Installation, told: Container[str]) -> list[tuple[str, Letter]]:
    def key(context: ActiveContext) -> str:
        return f"runaway {context.context} {context.last_step_at.astimezone(installation.zone).date()}"

    db, own_usd, today = (
        installation.db,
        installation.settings.alerts.runaway_usd_per_hour,
        str(installation.now.date()),
    )
    active = [context for context in active_contexts(db, installation.now) if key(context) not in told]
    # A team whose ordinary hours are dear would otherwise have four weeks of steps read at every run.
    day, _, known_usd = (stored_value(db, _KNOWN_BAR) or "").partition(" ")
    if day == today and not own_usd:
        active = [context for context in active if context.wakes_for_nothing or context.cost_usd >= float(known_usd)]
    bar = find_bar(db, active, installation.now, own_usd)
    if bar.usual_usd:
        store_value(db, _KNOWN_BAR, f"{today} {bar.usd}")
    return [(key(runaway.active), runaway_letter(runaway)) for runaway in find_runaways(active, bar)]
