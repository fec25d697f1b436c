"""A Seatmeter of the lab's own, in which each run is a machine."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from lab.clients.run import COLLEAGUE
from lab.mock.model import Call
from lab.printed import Printed
from seatmeter.client import Client
from seatmeter.db.database import Connection, one
from seatmeter.job.opening import open_installation
from seatmeter.job.sync.syncing import sync_machines
from seatmeter.reports.advice.policies.policy import Parameters
from seatmeter.reports.advice.setting_text import as_a_block
from seatmeter.reports.advice.what_if import replay
from seatmeter.reports.periods import Period

_COLLEAGUES_SEAT = f'[[seats]]\nname = "{COLLEAGUE}"\ncwd = "*/{COLLEAGUE}/*"'
_STORED_TOKENS = """
    select sum(steps), sum(input_tokens), sum(cache_read_tokens), sum(cache_write_tokens), sum(output_tokens)
    from charges(%s, %s) where machine = %s and steps = 1
"""
_PRICE = """
    select (
        %(input)s * input_rate + %(cache_read)s * cache_read_rate + %(output)s * output_rate
        + %(cache_write_5m)s * cache_write_5m_rate + %(cache_write_1h)s * cache_write_1h_rate
    ) / 1e6 as usd
    from price_of(%(model)s, %(fast)s, false, now(), %(prompt)s)
"""


@dataclass(frozen=True)
class Synced:
    db: Connection
    period: Period

    def advice(self, machine: str, client: Client, action: str) -> Printed:
        """What a finding would say, were the work large enough to make one."""
        what_if = replay(self.db, self.period, Parameters(), machine)
        name = action.partition(".")[0]
        policy, savings = what_if.policies[name], what_if.savings.get(name)
        if not savings:
            raise RuntimeError("Seatmeter finds nothing to advise.")
        if policy.wording_key(client, savings) != action:
            raise RuntimeError(f"Seatmeter advises {policy.wording_key(client, savings)}.")
        settings = policy.settings(client, savings)
        return Printed(savings.usd, policy.action(client, savings), as_a_block(client, settings) if settings else "")

    def agrees_with(self, machine: str, bill: list[Call]) -> bool:
        """Only steps are compared, since clients do not log their other calls."""
        steps = [call for call in bill if call.kind == "step"]
        counts = [(1, c.input, c.cache_read, c.cache_write_5m + c.cache_write_1h, c.output) for c in steps]
        with self.db.cursor(row_factory=lambda cursor: tuple) as cursor:
            stored = cursor.execute(_STORED_TOKENS, [self.period.start, self.period.end, machine]).fetchone()
        return stored == tuple(map(sum, zip(*counts, strict=True)))

    def usd(self, call: Call) -> float:
        return float(one(self.db, _PRICE, vars(call) | {"prompt": call.prompt}).usd)


class Hub:
    def __init__(self, home: Path) -> None:
        self._home, self._folders = home, dict[str, Path]()
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()

    @contextmanager
    def synced(self, folders: Mapping[str, Path]) -> Iterator[Synced]:
        self._folders |= folders
        machines = [f'[machines.{name}]\npath = "{folder}"\n' for name, folder in self._folders.items()]
        (self._home / "seatmeter.toml").write_text("".join([*machines, _COLLEAGUES_SEAT]))
        with open_installation(None) as installation:
            with redirect_stdout(None):
                sync_machines(installation)
            yield Synced(installation.db, Period(installation.now - timedelta(days=7), installation.now))
