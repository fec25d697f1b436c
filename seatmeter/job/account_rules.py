"""Decides which account pays for the steps of each runtime, machine and login. docs/allowance.md has the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.account import CODEX, DEFAULT
from seatmeter.settings.allowance import AccountSettings
from seatmeter.settings.model import Settings

CLAUDE_CODE = "claude_code"
KEY = "key"
_KEY_ACCOUNT = "api-key"
_LOGIN_PREFIX = "login-"
_SHORT_ID = 8


class Payer(NamedTuple):
    """`login` is '' where the transcript names none."""

    runtime: str
    machine: str
    login: str


@dataclass(frozen=True)
class Assignment:
    account_of: dict[Payer, str]
    # Those of them that have steps.
    seen: Sequence[Payer]
    # The account of a machine that names none, and of a typed reading that names none.
    default: str
    # The accounts that the settings name.
    named: Sequence[str]


def assign_accounts(db: Connection, settings: Settings) -> None:
    """Brings the table account_of up to date."""
    wanted = {(*payer, account) for payer, account in find_assignment(db, settings).account_of.items()}
    if wanted != set(db.execute("select runtime, machine, login, account from account_of")):
        with db.transaction():
            db.execute("lock account_of in share row exclusive mode; delete from account_of")
            db.cursor().executemany(
                "insert into account_of (runtime, machine, login, account) values (%s, %s, %s, %s)", wanted
            )


def find_assignment(db: Connection, settings: Settings) -> Assignment:
    seen = [Payer(**row._asdict()) for row in db.execute("select runtime, machine, login from logins_seen")]
    machines = {row.machine: row.account for row in db.execute("select machine, account from machine")}
    machines |= {name: m.account for name, m in settings.machines.items() if name in machines or not m.retired}
    return _assign(seen, dict.fromkeys(payer.machine for payer in seen) | machines, settings.accounts)


def login_name(login: str, all_logins: Sequence[str]) -> str:
    """The name of a login's account until the settings give it one. It has enough of the id to tell it apart."""
    is_clear = sum(other[:_SHORT_ID] == login[:_SHORT_ID] for other in set(all_logins)) == 1
    return _LOGIN_PREFIX + (login[:_SHORT_ID] if is_clear else login)


def _assign(
    seen: Sequence[Payer], machines: Mapping[str, str | None], accounts: Mapping[str, AccountSettings]
) -> Assignment:
    """`seen` is in the order of first use, and `machines` has the account that each machine's settings name."""
    named = list(dict.fromkeys([*accounts, *sorted(filter(None, machines.values()))]))
    default = _default_account(seen, machines, accounts, named)
    logins = [payer.login for payer in seen]
    of_login: dict[tuple[str, str], str] = {}
    for runtime, machine, login in seen:
        if login in ("", KEY) or (runtime, login) in of_login:
            continue
        own = machines[machine] or default
        # The first login takes the machine's account, so settings and typed readings go on meaning what they meant.
        is_taken = any(key[0] == runtime and account == own for key, account in of_login.items()) or any(
            other.runtime == runtime and _named_account(other.login, accounts) == own for other in seen
        )
        unnamed = login_name(login, logins) if is_taken and not _has_budget(own, accounts) else own
        of_login[runtime, login] = _named_account(login, accounts) or unnamed

    def account(payer: Payer) -> str:
        own = machines[payer.machine] or default
        if payer.login == KEY:
            only_keys = all(other.login == KEY for other in seen if (machines[other.machine] or default) == own)
            is_own = _has_budget(own, accounts) or (only_keys and own != DEFAULT)
            return _named_account(KEY, accounts) or (own if is_own else _KEY_ACCOUNT)
        if payer.login:
            return of_login[payer.runtime, payer.login]
        # Older clients name no login. Unless the settings say otherwise, it was the first that the machine named.
        first = (of_login.get((runtime, login)) for runtime, machine, login in seen if (runtime, machine) == payer[:2])
        return machines[payer.machine] or next(filter(None, first), default)

    # A machine can have readings of the meter before it has steps.
    unnamed_logins = [Payer(CLAUDE_CODE, machine, "") for machine in machines]
    unnamed_logins += [payer._replace(login="") for payer in seen]
    account_of = {payer: account(payer) for payer in [*seen, *unnamed_logins]}
    return Assignment(_with_codex_apart(account_of, seen, default), seen, default, named)


def _default_account(
    seen: Sequence[Payer], machines: Mapping[str, str | None], accounts: Mapping[str, AccountSettings], named: list[str]
) -> str:
    """The only account that the settings leave open to any machine. Else the one that has the first login."""
    open_to_any = [name for name in named if name in machines.values() or not _is_for_logins(name, accounts)]
    if len(open_to_any) == 1:
        return open_to_any[0]
    logins = [
        p.login for p in seen if p.runtime == CLAUDE_CODE and p.login not in ("", KEY) and not machines[p.machine]
    ]
    return (_named_account(logins[0], accounts) if logins else None) or DEFAULT


def _with_codex_apart(account_of: dict[Payer, str], seen: Sequence[Payer], default: str) -> dict[Payer, str]:
    """Codex has an allowance of its own, so it never shares an account with Claude Code."""
    claudes = {DEFAULT, _KEY_ACCOUNT} | {account_of[payer] for payer in seen if payer.runtime == CLAUDE_CODE}
    apart = {
        payer: CODEX if account == default else f"{account}-{CODEX}"
        for payer, account in account_of.items()
        if payer.runtime == CODEX and account in claudes
    }
    only_codex = {account_of[payer] for payer in seen if payer.runtime == CODEX} - claudes
    return {p: name for p, name in (account_of | apart).items() if p.runtime == CODEX or name not in only_codex}


def _named_account(login: str, accounts: Mapping[str, AccountSettings]) -> str | None:
    """The account that lists the longest start of this login. The id may be written as its account's name shows it."""
    starts = [
        (start.removeprefix(_LOGIN_PREFIX), name) for name, account in accounts.items() for start in account.logins
    ]
    matches = [(len(s), name) for s, name in starts if s and (s == KEY if login == KEY else login.startswith(s))]
    return max(matches)[1] if matches else None


def _is_for_logins(name: str, accounts: Mapping[str, AccountSettings]) -> bool:
    is_made_up_here = name in (CODEX, _KEY_ACCOUNT) or name.endswith(f"-{CODEX}") or name.startswith(_LOGIN_PREFIX)
    return is_made_up_here or bool(accounts[name].logins)


def _has_budget(name: str, accounts: Mapping[str, AccountSettings]) -> bool:
    return name in accounts and accounts[name].weekly_budget_usd is not None
