"""The warnings that hold now. Each has a key, under which `run` tells it once.

Every run comes through here, so nothing slow is imported or read until there may be something to say.
"""

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from seatmeter.db.database import Connection, setting, store_setting
from seatmeter.job.accounts import team_accounts
from seatmeter.job.allowance_check import can_run_out, needs_a_look
from seatmeter.job.session import Session
from seatmeter.reports.allowance.runaway import ActiveContext, active_contexts, find_bar, find_runaways

if TYPE_CHECKING:
    from seatmeter.letter import Letter

_KNOWN_BAR = "runaway_bar"


def due_warnings(session: Session, told: Container[str] = ()) -> list[tuple[str, "Letter"]]:
    """Leaves out those whose keys are in `told`."""
    alerts, mail = session.settings.alerts, session.settings.mail
    warnings: list[tuple[str, Letter]] = []
    with session.snapshot() as db:
        if alerts.runaway:
            warnings += _runaway_warnings(session, db, told)
        if alerts.allowance and (mail is None or mail.allowance_warning):
            for account in team_accounts(session):
                if needs_a_look(db, account, session.now):
                    from seatmeter.job.window_warnings import window_warnings

                    warnings += window_warnings(db, account, told, session.now, session.zone)
    return warnings


def spent_allowances(session: Session, db: Connection) -> list[str]:
    """A sentence for each account that is used up now."""
    accounts = [account for account in team_accounts(session) if can_run_out(db, account, session.now)]
    if not accounts:
        return []
    from seatmeter.reports.allowance.audit import audits_at

    audits = audits_at(db, accounts, session.now, session.now, session.zone)
    return [f"{a.says.headline}. {a.says.outlook}" for a in audits if a.reset_known and a.ledger.ran_out_at()]


def _runaway_warnings(session: Session, db: Connection, told: Container[str]) -> Iterator[tuple[str, "Letter"]]:
    def key(context: ActiveContext) -> str:
        return f"runaway {context.context} {context.last_step_at.astimezone(session.zone).date()}"

    own_usd, today = session.settings.alerts.runaway_usd_per_hour, str(session.now.date())
    active = [context for context in active_contexts(db, session.now) if key(context) not in told]
    # A team whose ordinary hours are dear would otherwise have four weeks of steps read at every run.
    day, _, known_usd = (setting(db, _KNOWN_BAR) or "").partition(" ")
    if day == today and not own_usd:
        active = [context for context in active if context.wakes_for_nothing or context.cost_usd >= float(known_usd)]
    bar = find_bar(db, active, session.now, own_usd)
    if bar.usual_usd:
        store_setting(db, _KNOWN_BAR, f"{today} {bar.usd}")
    for runaway in find_runaways(active, bar):
        from seatmeter.reports.allowance.letters import runaway_letter

        yield key(runaway.active), runaway_letter(runaway)
