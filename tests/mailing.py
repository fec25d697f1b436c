"""A team's [mail] settings, and what its mail server has received."""

import json
from email import message_from_bytes, policy


class Post:
    def __init__(self, team, mailbox):
        self.team = team
        self.mailbox = mailbox

    def settings(self, top="", timezone="UTC", **mail):
        """`top` goes before [mail]. `sender` stands for `from`."""
        mail = {"to": "team@example.com", "smtp": self.mailbox.url} | mail
        mail["from"] = mail.pop("sender", "meter@example.com")
        keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in mail.items())
        self.team.settings(f"{top}\n[mail]\n{keys}", timezone)

    @property
    def messages(self):
        return [message_from_bytes(mail.content, policy=policy.default) for mail in self.mailbox.messages]

    @property
    def subjects(self):
        return [message["Subject"] for message in self.messages]

    @property
    def recipients(self):
        return [mail.rcpt_tos for mail in self.mailbox.messages]
