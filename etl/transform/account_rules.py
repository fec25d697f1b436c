"""Decides which account pays for the steps of each runtime, machine and login. docs/allowance.md has the rules.

The main runtime is the one whose account is the default one. The accounts of each other runtime carry its name.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from seatmeter.client import Client
from seatmeter.db.database import Connection, sql_file
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.settings.allowance import DEFAULT_ACCOUNT, AccountSettings
from seatmeter.settings.model import Settings

KEY = "key"
_KEY_ACCOUNT = "api-key"
_LOGIN_PREFIX = "login-"
# Where a client logs its meter but no login, its parser gives the plan in the login's place.
_PLAN_PREFIX = "plan-"
_MOST_PLANS = 10
_SHORT_ID = 8
# Each account is audited by itself, so one machine cannot be allowed to bring any number of them.
_MOST_LOGINS, _OTHER_LOGINS = 50, "login-others"

# The account that each machine's settings name, if any.
Machines = Mapping[str, str | None]
Accounts = Mapping[str, AccountSettings]


class Payer(NamedTuple):
    """`login` is '' where the transcript names none."""

    runtime: str
    machine: str
    login: str


@dataclass(frozen=True)
class Assignment:
    account_of: dict[Payer, str]
    # Those of them that have steps, the first used first.
    seen: Sequence[Payer]
    # The account of a machine that names none, and of a typed reading that names none.
    default: str
    # The accounts that the settings name.
    named: Sequence[str]


def find_assignment(db: Connection, settings: Settings) -> Assignment:
    seen = [Payer(**row._asdict()) for row in db.execute("select runtime, machine, login from logins_seen")]
    rows = list(db.execute("select machine, account, pushes from machine"))
    machines = {row.machine: row.account for row in rows}
    machines |= {name: m.account for name, m in settings.machines.items() if name in machines or not m.retired}
    machines = dict.fromkeys(payer.machine for payer in seen) | machines
    named = list(dict.fromkeys([*settings.accounts, *sorted(filter(None, machines.values()))]))
    # A laptop's pin says whose that laptop is. Unless the account has a table too, it says nothing about the others.
    pinned = {row.machine for row in rows if row.pushes and machines[row.machine]}
    of_others = {*settings.accounts, *(name for machine, name in machines.items() if machine not in pinned)}
    default = _default_account(seen, machines, settings.accounts, [name for name in named if name in of_others])
    own = _own_accounts(db, seen, machines, settings.accounts, default)
    # Whatever dates a pinned laptop gives its steps, it is not the first to use another machine's login.
    logins = sorted((payer for payer in seen if not is_plan(payer)), key=lambda payer: payer.machine in pinned)
    account_of = _by_login(logins, machines, settings.accounts, own)
    account_of |= _by_plan(seen, settings.accounts, account_of)
    account_of |= _pinned_apart(account_of, seen, own, pinned)
    return Assignment(_with_runtimes_apart(account_of, seen), seen, default, named)


def client_of(runtime: str) -> Client:
    """History can come from a runtime that this release lacks."""
    return next((each.client for each in RUNTIMES if each.name == runtime), Client(name=runtime, title=runtime))


def usual_runtimes() -> dict[str, str]:
    """The runtime of each account that is a client's own where the settings name none."""
    return {each.client.default_account: each.name for each in RUNTIMES}


def login_names(seen: Sequence[Payer]) -> dict[str, str]:
    """The name of each login's account until the settings give it one. It has enough of the id to tell it apart."""
    logins = {payer.login for payer in seen}
    starts = Counter(login[:_SHORT_ID] for login in logins)
    return {login: _LOGIN_PREFIX + (login[:_SHORT_ID] if starts[login[:_SHORT_ID]] == 1 else login) for login in logins}


def _own_accounts(
    db: Connection, seen: Sequence[Payer], machines: Machines, accounts: Accounts, default: str
) -> dict[tuple[str, str], str]:
    """The account of each runtime and machine, before any login is looked at."""
    main, *others = _by_precedence(seen)
    taken = {DEFAULT_ACCOUNT} | {machines[payer.machine] or default for payer in seen if payer.runtime == main}
    of_main, own = set(taken), {}
    for runtime in others:
        usual = client_of(runtime).default_account
        for machine in dict.fromkeys(payer.machine for payer in seen if payer.runtime == runtime):
            name = machines[machine] or default
            own[runtime, machine] = name if name not in taken else usual if name == default else f"{name}-{usual}"
        taken |= set(own.values())
    # A machine can have readings of the main client's meter before it has steps, unless its account is another's.
    own |= {(main, m): name or default for m, name in machines.items() if (name or default) not in taken - of_main}

    # Some clients seldom name the login, but machines whose meters reset at different times cannot share one.
    for runtime in (runtime for runtime in others if client_of(runtime).logs_meter):
        unnamed = [machine for its_runtime, machine in own if its_runtime == runtime and not machines[machine]]
        if len(unnamed) > 1 and not _has_budget(own[runtime, unnamed[0]], accounts):
            same_meter = {
                (row.machine, row.other) for row in db.execute(sql_file("allowance/shared_meters"), [runtime])
            }
            metered = [machine for machine in unnamed if (machine, machine) in same_meter]
            for index, machine in enumerate(metered[1:], 1):
                shared = (own[runtime, earlier] for earlier in metered[:index] if (earlier, machine) in same_meter)
                own[runtime, machine] = next(shared, _for_runtime(machine, runtime))
    return own


def _by_login(
    seen: Sequence[Payer], machines: Machines, accounts: Accounts, own: Mapping[tuple[str, str], str]
) -> dict[Payer, str]:
    names, logins_of_machine = login_names(seen), Counter[str]()
    listed = {payer: _named_account(payer.login, accounts) for payer in seen}

    # The first login takes its machine's account, so settings and typed readings go on meaning what they meant.
    taken = {name for payer, name in listed.items() if payer.login != KEY}
    of_login: dict[tuple[str, str], str] = {}
    for payer in seen:
        if payer.login not in ("", KEY) and (payer.runtime, payer.login) not in of_login:
            name = own[payer.runtime, payer.machine]
            is_free = name not in taken or _has_budget(name, accounts)
            logins_of_machine[payer.machine] += 1
            others = _for_runtime(_OTHER_LOGINS, payer.runtime)
            apart = names[payer.login] if logins_of_machine[payer.machine] <= _MOST_LOGINS else others
            chosen = listed[payer] or (name if is_free else apart)
            of_login[payer.runtime, payer.login] = chosen
            taken.add(chosen)

    # Older clients name no login. Unless the machine's settings say otherwise, it was the first that it named later.
    first_login = {(r, m): of_login[r, login] for r, m, login in reversed(seen) if (r, login) in of_login}
    account_of = {
        Payer(runtime, machine, ""): name if machines[machine] else first_login.get((runtime, machine), name)
        for (runtime, machine), name in own.items()
    }
    with_subscription = {own[payer.runtime, payer.machine] for payer in seen if payer.login != KEY}
    for payer in seen:
        name = own[payer.runtime, payer.machine]
        if payer.login == KEY:
            is_for_keys = _has_budget(name, accounts) or name not in {DEFAULT_ACCOUNT, *with_subscription}
            apart = _for_runtime(_KEY_ACCOUNT, payer.runtime)
            account_of[payer] = listed[payer] or (name if is_for_keys else apart)
        elif payer.login:
            account_of[payer] = of_login[payer.runtime, payer.login]
    return account_of


def _by_plan(seen: Sequence[Payer], accounts: Accounts, account_of: Mapping[Payer, str]) -> dict[Payer, str]:
    """The first plan stays in its machine's account, and each further one gets its own. A budget keeps them all."""
    plans_of: dict[str, list[str]] = {}
    found = {}
    for payer in filter(is_plan, seen):
        name = account_of[payer._replace(login="")]
        plans = plans_of.setdefault(name, [])
        if payer.login not in plans and len(plans) < _MOST_PLANS:
            plans.append(payer.login)
        if payer.login in plans[1:] and not _has_budget(name, accounts):
            name = f"{name}-{payer.login}"
        found[payer] = _named_account(payer.login, accounts) or name
    return found


def _pinned_apart(
    account_of: Mapping[Payer, str], seen: Sequence[Payer], own: Mapping[tuple[str, str], str], pinned: set[str]
) -> dict[Payer, str]:
    """A laptop can name any login. So one that the hub has pinned joins no allowance that others use, but its own."""
    pins_of_users: dict[str, set[str | None]] = defaultdict(set)
    for payer, name in account_of.items():
        if payer.login != KEY:
            pins_of_users[name].add(own[payer.runtime, payer.machine] if payer.machine in pinned else None)
    in_use, moved = {account_of[payer] for payer in seen if payer.login}, {}
    for payer in seen:
        name, home = account_of[payer], own[payer.runtime, payer.machine]
        if payer.machine in pinned and name != home and pins_of_users[name] - {home}:
            moved[payer] = f"{home}-{name}" if home in in_use else home
            in_use.add(home)
    return moved


def is_plan(payer: Payer) -> bool:
    return payer.login.startswith(_PLAN_PREFIX) and client_of(payer.runtime).logs_meter


def _by_precedence(seen: Sequence[Payer]) -> list[str]:
    """Of two runtimes that want one name, the earlier here keeps it: the main one, then one that logs its meter."""
    used = sorted((payer.runtime for payer in seen), key=lambda runtime: not client_of(runtime).logs_meter)
    return list(dict.fromkeys([usual_runtimes()[DEFAULT_ACCOUNT], *used]))


def _for_runtime(name: str, runtime: str) -> str:
    usual = client_of(runtime).default_account
    return name if usual == DEFAULT_ACCOUNT else f"{name}-{usual}"


def _with_runtimes_apart(account_of: Mapping[Payer, str], seen: Sequence[Payer]) -> dict[Payer, str]:
    """Two clients never share an allowance, even where the settings give them one name."""
    apart, taken = dict(account_of), set[str]()
    for runtime in _by_precedence(seen):
        for payer in apart:
            while payer.runtime == runtime and apart[payer] in taken:
                apart[payer] += f"-{client_of(runtime).default_account}"
        taken |= {apart[payer] for payer in seen if payer.runtime == runtime}
    return apart


def _default_account(seen: Sequence[Payer], machines: Machines, accounts: Accounts, named: list[str]) -> str:
    """The only account that the settings leave open to any machine. Else the one that has the first login."""
    open_to_any = [name for name in named if name in machines.values() or not _is_for_logins(name, accounts)]
    if len(open_to_any) == 1:
        return open_to_any[0]
    main = usual_runtimes()[DEFAULT_ACCOUNT]
    logins = [p.login for p in seen if p.runtime == main and p.login not in ("", KEY) and not machines[p.machine]]
    return (_named_account(logins[0], accounts) if logins else None) or DEFAULT_ACCOUNT


def _named_account(login: str, accounts: Accounts) -> str | None:
    """The account that lists the longest start of this login. The id may be written as its account's name shows it."""
    starts = [
        (start.removeprefix(_LOGIN_PREFIX), name) for name, account in accounts.items() for start in account.logins
    ]
    matches = [(len(s), name) for s, name in starts if s and (s == KEY if login == KEY else login.startswith(s))]
    return max(matches)[1] if matches else None


def _is_for_logins(name: str, accounts: Accounts) -> bool:
    is_of_a_client = any(
        name == usual or name.endswith(f"-{usual}") or f"{usual}-{_PLAN_PREFIX}" in name
        for usual in usual_runtimes().keys() - {DEFAULT_ACCOUNT}
    )
    return is_of_a_client or name == _KEY_ACCOUNT or name.startswith(_LOGIN_PREFIX) or bool(accounts[name].logins)


def _has_budget(name: str, accounts: Accounts) -> bool:
    return name in accounts and accounts[name].weekly_budget_usd is not None
