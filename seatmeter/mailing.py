"""Sending mail as a user sees it."""

import sys
from typing import TYPE_CHECKING

from reports.smtp import Outcome, send
from seatmeter.mail_settings import mail_route
from seatmeter.session import Session

if TYPE_CHECKING:
    from reports.letter import Letter


def check_mail_settings(session: Session) -> None:
    """Raises Misuse unless a mail could be tried. It contacts no server."""
    mail_route(session)


def send_now(session: Session, letter: "Letter") -> bool:
    """Returns whether every address took it.

    It goes past the outbox, or each failed test of the settings would arrive once they were mended.
    """
    from reports.letter import compose
    from seatmeter.reporting import envelope

    route, addressed = mail_route(session), envelope(session)
    assert addressed
    outcome = send(route.server, route.sender, route.recipients, compose(letter, addressed, session.now))
    tell(letter.subject, outcome, "Nothing is queued: send it again once that is mended.")
    return not (outcome.refused or outcome.deferred)


def tell(subject: str, outcome: Outcome, if_deferred: str) -> list[str]:
    """Prints what became of a mail, and returns the lines about trouble."""
    if outcome.accepted:
        print(f'Mailed "{subject}" to {", ".join(outcome.accepted)}')
    trouble = [
        f"The mail server refused {addresses}: {reason}. Check mail.to; this mail is not tried there again."
        for reason, addresses in _by_reason(outcome.refused).items()
    ] + [
        f"The mail to {addresses} did not go: {reason}. {if_deferred}"
        for reason, addresses in _by_reason(outcome.deferred).items()
    ]
    for line in trouble:
        print(line, file=sys.stderr)
    return trouble


def _by_reason(reasons: dict[str, str]) -> dict[str, str]:
    return {
        reason.rstrip("."): ", ".join(address for address in reasons if reasons[address] == reason)
        for reason in reasons.values()
    }
