"""Gives a name to each subscription, and to what is billed by the token. docs/allowance.md has the rules.

The main runtime is the one whose account is the default one. The accounts of each other runtime carry its name.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from seatmeter.db.database import Connection
from seatmeter.etl.rows.payers import GATEWAY, KEY, LOCAL, MEMBER, METER_PREFIX, PLAN_PREFIX, is_named
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.etl.transform.subscriptions import Payer, Subscriptions, client_of
from seatmeter.settings.allowance import DEFAULT_ACCOUNT, AccountSettings
from seatmeter.settings.model import Settings

_WITHOUT_ALLOWANCE = {KEY: "api-key", GATEWAY: "gateway", LOCAL: "local"}
_LOGIN_PREFIX = "login-"
_SHORT_ID = 8
# Each account is audited by itself, so one machine cannot be allowed to bring any number of them.
_MOST_LOGINS, _OTHER_LOGINS = 50, "login-others"

# The account that each machine's settings name, if any.
Machines = Mapping[str, str | None]
Accounts = Mapping[str, AccountSettings]
# The account of each runtime and machine, before any login is looked at.
Homes = Mapping[tuple[str, str], str]


@dataclass(frozen=True)
class Assignment:
    account_of: dict[Payer, str]
    # Those of them that have steps, the first used first.
    seen: Sequence[Payer]
    # What each login, plan or meter is called where it is an account by itself and the settings give it no name.
    own_names: Mapping[Payer, str]
    # The account of a machine that names none, and of a typed reading that names none.
    default: str
    # The accounts that the settings name.
    named: Sequence[str]
    # The runtimes and machines of which neither the transcripts nor the settings say whose subscription they use.
    unknown: set[tuple[str, str]]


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
    homes = _homes(seen, machines, default)
    # Whatever dates a pinned laptop gives its steps, it is not the first to use another machine's login.
    in_turn = sorted(seen, key=lambda payer: payer.machine in pinned)
    found = Subscriptions(db, in_turn, {machine for machine, name in machines.items() if name})
    meters = _homes_of_meters(in_turn, found, machines, settings.accounts, homes)
    own_names = _own_names(seen, meters)
    account_of = _subscribed(in_turn, found, machines, settings.accounts, meters, own_names)
    account_of |= _not_subscribed(seen, settings.accounts, homes)
    account_of |= _pinned_apart(account_of, seen, homes, pinned)
    unknown = {p.place for p in seen if p.billing == "subscription" and not machines[p.machine]}
    unknown -= {payer.place for payer in found.holder}
    return Assignment(_with_runtimes_apart(account_of, seen), seen, own_names, default, named, unknown)


def usual_runtimes() -> dict[str, str]:
    """The runtime of each account that is a client's own where the settings name none."""
    return {each.client.default_account: each.name for each in RUNTIMES}


def _homes(seen: Sequence[Payer], machines: Machines, default: str) -> Homes:
    main, *others = _by_precedence(seen)
    taken = {DEFAULT_ACCOUNT} | {machines[payer.machine] or default for payer in seen if payer.runtime == main}
    of_main, homes = set(taken), {}
    for runtime in others:
        usual = client_of(runtime).default_account
        for machine in dict.fromkeys(payer.machine for payer in seen if payer.runtime == runtime):
            name = machines[machine] or default
            homes[runtime, machine] = name if name not in taken else usual if name == default else f"{name}-{usual}"
        taken |= set(homes.values())
    # A machine can have readings of the main client's meter before it has steps, unless its account is another's.
    homes |= {(main, m): name or default for m, name in machines.items() if (name or default) not in taken - of_main}
    return homes


def _homes_of_meters(
    seen: Sequence[Payer], found: Subscriptions, machines: Machines, accounts: Accounts, homes: Homes
) -> Homes:
    """Where a client logs its meter, the first machine has the usual account, and one with another meter its own."""
    free = [payer for payer in seen if not machines[payer.machine] and not _has_budget(homes[payer.place], accounts)]
    moved, usual = dict(homes), dict[str, str]()
    for (runtime, machine), first in found.first_with_each_meter(free).items():
        if first != usual.setdefault(runtime, machine):
            moved[runtime, machine] = _for_runtime(first, runtime)
    return moved


def _own_names(seen: Sequence[Payer], homes: Homes) -> dict[Payer, str]:
    """A login's name has enough of its id to tell it apart."""
    logins = {payer: payer.login.partition(MEMBER) for payer in seen if is_named(payer.login)}
    starts = Counter(id[:_SHORT_ID] for id in {id for id, _, _ in logins.values()})
    first_member = {id: member for id, _, member in reversed(logins.values()) if member}
    names = {payer: payer.login for payer in seen if payer.login.startswith(METER_PREFIX)}
    names |= {payer: f"{homes[payer.place]}-{payer.login}" for payer in seen if payer.login.startswith(PLAN_PREFIX)}
    for payer, (id, _, member) in logins.items():
        name = _LOGIN_PREFIX + (id[:_SHORT_ID] if starts[id[:_SHORT_ID]] == 1 else id)
        names[payer] = f"{name}-{member[:_SHORT_ID]}" if member and member != first_member[id] else name
    return names


def _subscribed(
    seen: Sequence[Payer],
    found: Subscriptions,
    machines: Machines,
    accounts: Accounts,
    homes: Homes,
    names: Mapping[Payer, str],
) -> dict[Payer, str]:
    """The first subscription takes its machine's account, so settings and typed readings keep their meaning."""
    brought = Counter[str]()
    # A table under a login's or a plan's own name is that one's.
    listed = {payer: name for payer, name in names.items() if name in accounts}
    listed |= {p: name for p in seen if p.billing == "subscription" and (name := _named_account(p.login, accounts))}
    name_of = {found.holder[payer]: name for payer, name in listed.items() if is_named(payer.login)}
    taken, first_here, account_of = set(name_of.values()), dict[tuple[str, str], str](), {}
    for payer in filter(found.holder.__contains__, seen):
        holder, home = found.holder[payer], homes[payer.place]
        if holder not in name_of and payer not in listed:
            brought[payer.machine] += 1
            if _has_budget(home, accounts) or (home not in taken and holder not in found.further):
                name_of[holder] = home
            elif brought[payer.machine] > _MOST_LOGINS:
                name_of[holder] = _for_runtime(_OTHER_LOGINS, payer.runtime)
            elif holder in names and not holder.login.startswith(PLAN_PREFIX):
                name_of[holder] = names[holder]
            else:
                login = None if machines[payer.machine] else found.first_login.get(payer.place)
                name_of[holder] = f"{name_of.get(login or holder, home)}-{holder.login}"
            taken.add(name_of[holder])
        account_of[payer] = listed.get(payer) or name_of[holder]
        if payer not in found.further:
            first_here.setdefault(payer.place, account_of[payer])

    # Older clients name no login. Unless the machine's settings say otherwise, it was the first that it showed later.
    usual = {place: home if machines[place[1]] else first_here.get(place, home) for place, home in homes.items()}
    silent = [Payer(*place, "") for place in homes] + [payer for payer in seen if payer.billing == "subscription"]
    return {payer: listed.get(payer) or usual[payer.place] for payer in silent} | account_of


def _not_subscribed(seen: Sequence[Payer], accounts: Accounts, homes: Homes) -> dict[Payer, str]:
    """These draw on no allowance, so they stay in their machine's account only if that is a budget or has only keys."""
    subscribed = {DEFAULT_ACCOUNT} | {homes[payer.place] for payer in seen if payer.billing == "subscription"}
    account_of = {}
    for payer in (payer for payer in seen if payer.billing != "subscription"):
        home, kind = homes[payer.place], payer.login or KEY
        stays = _has_budget(home, accounts) or (kind == KEY and home not in subscribed)
        apart = _for_runtime(_WITHOUT_ALLOWANCE[kind], payer.runtime)
        account_of[payer] = _named_account(kind, accounts) or (home if stays else apart)
    return account_of


def _pinned_apart(
    account_of: Mapping[Payer, str], seen: Sequence[Payer], homes: Homes, pinned: set[str]
) -> dict[Payer, str]:
    """A laptop can name any login. So one that the hub has pinned joins no allowance that others use, but its own."""
    pins_of_users: dict[str, set[str | None]] = defaultdict(set)
    for payer, name in account_of.items():
        if payer.billing == "subscription":
            pins_of_users[name].add(homes[payer.place] if payer.machine in pinned else None)
    in_use, moved = {account_of[payer] for payer in seen if payer.login}, {}
    for payer in seen:
        name, home = account_of[payer], homes[payer.place]
        if payer.machine in pinned and name != home and pins_of_users[name] - {home}:
            moved[payer] = f"{home}-{name}" if home in in_use else home
            in_use.add(home)
    return moved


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
    logins = [p.login for p in seen if p.runtime == main and is_named(p.login) and not machines[p.machine]]
    return (_named_account(logins[0], accounts) if logins else None) or DEFAULT_ACCOUNT


def _named_account(login: str, accounts: Accounts) -> str | None:
    """The account that lists the longest start of this login. The id may be written as its account's name shows it."""
    starts = [
        (start.removeprefix(_LOGIN_PREFIX), name) for name, account in accounts.items() for start in account.logins
    ]
    is_word = login in _WITHOUT_ALLOWANCE
    matches = [(len(s), name) for s, name in starts if s and (s == login if is_word else login.startswith(s))]
    return max(matches)[1] if matches else None


def _is_for_logins(name: str, accounts: Accounts) -> bool:
    is_of_a_client = any(
        name == usual or name.endswith(f"-{usual}") or f"{usual}-{PLAN_PREFIX}" in name
        for usual in usual_runtimes().keys() - {DEFAULT_ACCOUNT}
    )
    is_found = name in (_WITHOUT_ALLOWANCE[KEY], GATEWAY) or name.startswith((_LOGIN_PREFIX, METER_PREFIX))
    return is_of_a_client or is_found or bool(accounts[name].logins)


def _has_budget(name: str, accounts: Accounts) -> bool:
    return name in accounts and accounts[name].weekly_budget_usd is not None
