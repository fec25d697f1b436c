"""The team's accounts, as the settings and the transcripts give them."""

from dataclasses import replace
from datetime import timedelta

from seatmeter.errors import Misuse
from seatmeter.etl.transform.accounts import CLAUDE_CODE, KEY, Assignment, find_assignment, is_plan, login_names
from seatmeter.installation import Installation
from seatmeter.reports.allowance.account import CODEX, DEFAULT, Account
from seatmeter.reports.layout.words import listed
from seatmeter.settings.allowance import AccountSettings
from seatmeter.settings.times import parse_weekly


def team_accounts(installation: Installation) -> list[Account]:
    """Those of the settings come first."""
    found = find_assignment(installation.db, installation.settings)
    names = [*found.named, *(found.account_of[payer] for payer in found.seen), *found.account_of.values()]
    accounts = [_account(installation, found, name) for name in dict.fromkeys(names or [found.default])]
    return [replace(account, label=_label(account, accounts)) for account in accounts]


def choose_account(accounts: list[Account], name: str) -> Account:
    for account in accounts:
        if account.name == name:
            return account
    known = listed([account.name for account in accounts], 12)
    raise Misuse(f"--account: there is no account {name!r}. Use {known}, or add it to the settings.")


def account_for_reading(installation: Installation, accounts: list[Account], name: str | None) -> Account:
    """The account that a typed reading is for. Codex logs its own, and a login unused for a week is not meant."""
    if name is None and len(accounts) > 1:
        rows = installation.db.execute(
            "select distinct account from charges(%s, %s)", [installation.now - timedelta(7), installation.now]
        )
        used = {row.account for row in rows}
        metered = [account for account in accounts if account.has_meter and account.runtime != CODEX] or accounts
        accounts = [account for account in metered if account.in_settings or account.name in used] or metered
        if len(accounts) > 1:
            known = listed([account.name for account in accounts], 12)
            raise Misuse(f"--account: there are several accounts, {known}. Name one.")
    account = choose_account(accounts, name) if name else accounts[0]
    if account.budget_usd is not None:
        raise Misuse(
            f"accounts.{account.name}: it has a weekly budget, so no meter. Remove weekly_budget_usd to use readings."
        )
    if account.paid_by_key:
        raise Misuse(f"--account: API keys pay for {account.name}, so it has no meter. Name another account.")
    return account


def _account(installation: Installation, found: Assignment, name: str) -> Account:
    own = installation.settings.accounts.get(name, AccountSettings())
    payers = [payer for payer, account in found.account_of.items() if account == name]
    seen = [payer for payer in found.seen if found.account_of[payer] == name]
    logins = sorted({payer.login for payer in seen if not is_plan(payer)} - {"", KEY})
    unnamed = login_names(found.seen)
    return Account(
        name,
        machines=sorted({payer.machine for payer in payers}),
        runtime=seen[0].runtime if seen else CODEX if name == CODEX else CLAUDE_CODE,
        logins=logins,
        # A reading follows its account when the settings give that a name.
        typed_names=[name, *(unnamed[login] for login in logins), *[""] * (name == found.default)],
        reset=parse_weekly(own.reset, f"accounts.{name}.reset") if own.reset else None,
        budget_usd=own.weekly_budget_usd,
        paid_by_key=bool(seen) and all(payer.login == KEY for payer in seen),
        in_settings=name in found.named,
    )


def _label(account: Account, accounts: list[Account]) -> str:
    others = [other for other in accounts if other is not account and (other.has_meter or other.budget_usd)]
    if account.name in (DEFAULT, CODEX) and all(other.runtime != account.runtime for other in others):
        return "Codex" if account.runtime == CODEX else "Claude Code" if others else ""
    return account.name if others or (account.paid_by_key and len(accounts) > 1) else ""
