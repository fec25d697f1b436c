"""What one person is told of an account: all of it if it is theirs alone, and only the meter if it is shared."""

from dataclasses import replace

from seatmeter.letter import Letter
from seatmeter.reports.allowance.audit import Audit
from seatmeter.reports.allowance.letters import allowance_letter, warning_letter
from seatmeter.reports.allowance.limit_sentences import lost_sentences
from seatmeter.reports.allowance.overruns import Overruns
from seatmeter.reports.allowance.sentences import Sentences
from seatmeter.reports.costs.owned import Owned
from seatmeter.reports.layout.section import sentences


def is_own(audit: Audit, owned: Owned) -> bool:
    machines = audit.owner.machines
    return bool(machines) and owned.machines.issuperset(machines) and owned.seats.issuperset(_users(audit))


def shared_account_line(audit: Audit, owned: Owned) -> str:
    """It has no dollars, since the whole less the reader's own would be a colleague's figure."""
    if is_own(audit, owned) or owned.seats.isdisjoint(_users(audit)):
        return ""
    says, lost = _without_its_name(audit), [row for row in audit.overruns.hours_lost if row.seat in owned.seats]
    meter = sentences(f"{says.headline}.", says.outlook * audit.is_tight) if audit.used_percent else ""
    return sentences(meter, *lost_sentences(Overruns(lost), 3))


def own_allowance_letter(audit: Audit, owned: Owned) -> Letter | None:
    if is_own(audit, owned):
        return allowance_letter(audit)
    if owned.seats.isdisjoint(_users(audit)):
        return None
    says = _without_its_name(audit)
    paragraphs = [sentences(says.outlook, says.doubt), "Your seats and others draw on it."]
    return warning_letter(says.warning, says.headline, paragraphs, paragraphs, "Each warning comes once a window.")


def _users(audit: Audit) -> set[str]:
    overruns = audit.overruns
    beyond = [*(row.seat for row in overruns.hours_lost), *(row.seat for row in overruns.beyond_plan)]
    return {*(str(part.name) for part in audit.parts.seats), *beyond}


def _without_its_name(audit: Audit) -> Sentences:
    """An account is often named after a person."""
    return Sentences(replace(audit, owner=replace(audit.owner, name="", label=f"shared {audit.owner.client.title}")))
