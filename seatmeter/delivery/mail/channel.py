"""The mail channel."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from seatmeter.delivery.channel import Parcel, SendResult
from seatmeter.delivery.mail.smtp_server import SmtpServer
from seatmeter.letter import Envelope, bare_address, readdress

# These enhanced status codes say that the recipient's address is wrong. The other 5.1.x can be about the sender.
_WRONG_ADDRESS = re.compile(r"5\d\d 5\.1\.([1-46]|10)\b")


@dataclass(frozen=True)
class MailChannel:
    server: SmtpServer
    envelope: Envelope
    name: str = "mail"

    @property
    def addresses(self) -> list[str]:
        return [bare_address(recipient) for recipient in self.envelope.recipients]

    def send(self, parcel: Parcel, addresses: Sequence[str]) -> SendResult:
        """A name such as zoë@ needs SMTPUTF8 at every server on the way. The others get a copy that does not."""
        # A run with nothing to send should not wait for smtplib and ssl.
        from seatmeter.delivery.mail import smtp

        result, sender = SendResult(), self.envelope.sender
        plain = [recipient for recipient in self.envelope.recipients if _is_plain(recipient)]
        for group, named in (
            ([address for address in addresses if _is_plain(address)], plain),
            ([address for address in addresses if not _is_plain(address)], self.envelope.recipients),
        ):
            if group:
                message = readdress(parcel.message, Envelope(sender, named))
                result.add(smtp.send(self.server, bare_address(sender), group, message))
        # A server that turns everybody away is set up wrongly, as with "554 relay denied", and can be mended.
        if len(result.refused) == len(self.addresses):
            for address, reason in list(result.refused.items()):
                if not _WRONG_ADDRESS.match(reason):
                    result.deferred[address] = result.refused.pop(address)
        return result


def _is_plain(address: str) -> bool:
    return bare_address(address).rpartition("@")[0].isascii()
