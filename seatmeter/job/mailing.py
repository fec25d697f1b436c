"""Sending mail as a user sees it."""

import sys
from typing import TYPE_CHECKING

from seatmeter.delivery.smtp import SendResult, send
from seatmeter.job.mail_settings import mail_route
from seatmeter.job.session import Session

if TYPE_CHECKING:
    from seatmeter.letter import Letter


def check_mail_settings(session: Session) -> None:
    """Raises Misuse unless a mail could be tried. It contacts no server."""
    mail_route(session)


def send_now(session: Session, letter: "Letter") -> bool:
    """Returns whether every address took it.

    It goes past the outbox, or each failed test of the settings would arrive once they were mended.
    """
    from seatmeter.job.reporting import envelope
    from seatmeter.letter import compose

    route, addressed = mail_route(session), envelope(session)
    assert addressed
    message = compose(letter, addressed, session.now.astimezone(session.zone))
    outcome = send(route.server, route.sender, route.recipients, message)
    tell(letter.subject, outcome, "Nothing is queued: send it again once that is mended.")
    return not (outcome.refused or outcome.deferred)


def tell(subject: str, outcome: SendResult, if_deferred: str) -> None:
    """Prints what became of a mail."""
    if outcome.accepted:
        print(f'Mailed "{subject}" to {", ".join(outcome.accepted)}')
    for reason, addresses in _by_reason(outcome.refused).items():
        print(f"The mail to {addresses} was refused, and is not tried again: {reason}.", file=sys.stderr)
    for reason, addresses in _by_reason(outcome.deferred).items():
        print(f"The mail to {addresses} did not go: {reason}. {if_deferred}", file=sys.stderr)


def _by_reason(reasons: dict[str, str]) -> dict[str, str]:
    return {
        reason.rstrip("."): ", ".join(address for address in reasons if reasons[address] == reason)
        for reason in reasons.values()
    }
