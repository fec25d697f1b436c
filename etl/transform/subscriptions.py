"""Tells from the transcripts alone how each step is billed, and which steps draw on the same subscription."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from seatmeter.client import Client
from seatmeter.db.database import Connection
from seatmeter.etl.rows.payers import GATEWAY, KEY, LOCAL, MEMBER, METER_PREFIX, PLAN_PREFIX, is_named
from seatmeter.etl.runtimes.registry import RUNTIMES

# Resets this many minutes apart are the same one.
_NEAR = range(-2, 3)
_NEARLY_A_WEEK = 167 * 60

Who = TypeVar("Who")


class Payer(NamedTuple):
    """etl/rows/payers.py says what `login` can be."""

    runtime: str
    machine: str
    login: str

    @property
    def place(self) -> tuple[str, str]:
        return self.runtime, self.machine

    @property
    def billing(self) -> str:
        if self.login == LOCAL:
            return "local"
        is_token = self.login in (KEY, GATEWAY) or not (self.login or client_of(self.runtime).has_subscription)
        return "token" if is_token else "subscription"


def client_of(runtime: str) -> Client:
    """History can come from a runtime that this release lacks."""
    found = next((each.client for each in RUNTIMES if each.name == runtime), None)
    return found or Client(name=runtime, title=runtime)


class _SeenResets(Generic[Who]):
    """Who saw a runtime's meter reset in which minutes."""

    def __init__(self) -> None:
        self._saw: dict[tuple[str, int], list[Who]] = defaultdict(list)

    def add(self, who: Who, runtime: str, minutes: Iterable[int]) -> None:
        for minute in minutes:
            self._saw[runtime, minute].append(who)

    def in_common(self, runtime: str, minutes: Iterable[int]) -> Counter[Who]:
        return Counter(who for minute in minutes for off in _NEAR for who in self._saw.get((runtime, minute + off), ()))


def _half_agree(in_common: int, own: Collection[int], other: Collection[int]) -> bool:
    return 2 * in_common >= min(len(own), len(other))


class Subscriptions:
    """`holder` gives each payer the one that stands for its subscription. A payer that shows none is left out."""

    def __init__(self, db: Connection, seen: Sequence[Payer], with_account: Container[str]) -> None:
        """`with_account` holds the machines whose settings say whose their unnamed steps are."""
        self._db = db
        self.holder = _by_login([payer for payer in seen if is_named(payer.login)])
        self._seen = _SeenResets[Payer]()
        self.first_login = {payer.place: holder for payer, holder in reversed(self.holder.items())}
        unnamed = [p for p in seen if p.billing == "subscription" and p not in self.holder]
        for payer in self.holder if unnamed else ():
            self._note_resets(payer)
        # A machine's first plan is the subscription that it has always had. Any other plan or meter is a further one.
        first_plan = {p.place: p for p in reversed(unnamed) if p.login.startswith(PLAN_PREFIX)}
        self.further = {p for p in unnamed if p.login.startswith((PLAN_PREFIX, METER_PREFIX))} - {*first_plan.values()}
        for payer in unnamed:
            is_further, is_settled = payer in self.further, payer.machine in with_account
            other = self._with_the_same_meter(payer, only_at_home=is_settled)
            if other and (is_further or not is_settled):
                if other in self.holder:
                    self.holder[payer] = self.holder[other]
            elif is_further:
                self.holder[payer] = payer
            elif not is_settled:
                login = self.first_login.get(payer.place)
                if login and not self._ran_side_by_side(payer, login):
                    self.holder[payer] = login
                elif self.has_meter(payer):
                    self.holder[payer] = payer
            self._note_resets(payer)

    def has_meter(self, payer: Payer) -> bool:
        return client_of(payer.runtime).logs_meter and payer in self._resets

    def first_with_each_meter(self, payers: Sequence[Payer]) -> dict[tuple[str, str], str]:
        """For each of their machines that logs a meter, the first machine that shares half its resets, or itself."""
        resets = defaultdict(set)
        for payer in filter(self.has_meter, payers):
            resets[payer.place].update(self._resets[payer])
        first: dict[tuple[str, str], str] = {}
        seen = _SeenResets[tuple[str, str]]()
        for (runtime, machine), own in resets.items():
            in_common = seen.in_common(runtime, own)
            same = (first[other] for other in first if _half_agree(in_common[other], own, resets[other]))
            first[runtime, machine] = next(same, machine)
            seen.add((runtime, machine), runtime, own)
        return first

    @cached_property
    def _resets(self) -> dict[Payer, list[int]]:
        """In minutes of Unix time."""
        resets = defaultdict(list)
        for runtime in (each.name for each in RUNTIMES if each.client.logs_meter):
            for row in self._db.execute("select * from meter_resets(%s)", [runtime]):
                resets[Payer(runtime, row.machine, row.login)].append(round(row.resets_at.timestamp() / 60))
        return dict(resets)

    def _resets_of(self, payer: Payer) -> list[int]:
        return self._resets[payer] if self.has_meter(payer) else []

    def _ran_side_by_side(self, payer: Payer, other: Payer) -> bool:
        """One login's resets are a week or more apart, but for the rare early one."""
        return any(abs(a - b) < _NEARLY_A_WEEK for a in self._resets_of(payer) for b in self._resets_of(other))

    def _note_resets(self, payer: Payer) -> None:
        self._seen.add(payer, payer.runtime, self._resets_of(payer))

    def _with_the_same_meter(self, payer: Payer, only_at_home: bool) -> Payer | None:
        """On one machine, one reset in common shows it. Across a team that can be chance, so half must agree."""
        own = self._resets_of(payer)
        for other, in_common in self._seen.in_common(payer.runtime, own).most_common():
            if other.machine == payer.machine:
                return other
            if not only_at_home and _half_agree(in_common, own, self._resets[other]):
                return other
        return None


def _by_login(named: Sequence[Payer]) -> dict[Payer, Payer]:
    """An older client names only the workspace. That is its member on the same machine, or else its only member."""
    members = defaultdict(list)
    for payer in named:
        if MEMBER in payer.login:
            members[payer.runtime, payer.login.partition(MEMBER)[0]].append(payer)
    first: dict[tuple[str, str], Payer] = {}
    holder = {}
    for payer in named:
        its = members.get((payer.runtime, payer.login), [])
        logins = [each.login for each in its if each.machine == payer.machine][:1] or list({each.login for each in its})
        holder[payer] = first.setdefault((payer.runtime, logins[0] if len(logins) == 1 else payer.login), payer)
    return holder
