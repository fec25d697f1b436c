"""What the transcripts do not say about an account, with the setting that would settle it."""

from datetime import datetime

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.allowance.account import Account
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period


def whose_question(db: Connection, account: Account, period: Period, reset: datetime | None) -> str:
    """It is asked where a reading would be set against the cost of machines that may be other people's."""
    if not (account.has_meter and account.unknown_machines and len(account.machines) > 1):
        return ""
    asked = {"machines": account.machines, "runtime": account.client.name, "since": period.start, "until": period.end}
    worked = db.execute(sql_file("allowance/unknown_machines"), asked | {"reset": reset}).fetchall()
    unknown = [row.machine for row in worked if row.machine in account.unknown_machines and not row.saw_the_meter]
    if len(worked) < 2 or not unknown:
        return ""
    return (
        f"The transcripts of {words.listed(unknown)} name no login, so their cost counts against this one meter. "
        'To say whose each machine is, add account = "NAME" under [machines.MACHINE].'
    )


def gateway_question(account: Account) -> str:
    if not account.has_gateway or account.billing == "subscription" or account.in_settings:
        return ""
    return 'If a subscription is behind the gateway, add logins = ["gateway"] under its [accounts.NAME].'
