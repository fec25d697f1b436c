"""Brings the figures up to date with whatever was loaded, by running each later stage in its order."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from seatmeter.db.database import Connection, Lock, locked
from seatmeter.etl.prices.table import price_new_models
from seatmeter.etl.transform.accounts import assign_accounts
from seatmeter.etl.transform.derive import derive
from seatmeter.etl.transform.summaries import summarise
from seatmeter.installation import Installation


def refresh(installation: Installation) -> None:
    """Derives and prices whatever was loaded, by anyone. A machine that pushes leaves that to the hub."""
    if not installation.is_hub:
        return
    if installation.db.execute("select from waiting_sender limit 1").rowcount:
        # This needs SQLAlchemy, which is slow to import.
        from seatmeter.etl.push.admission import admit_pushes

        admit_pushes(installation.db, installation.conninfo, installation.now)
    with locked(installation.db, Lock.DERIVE):
        derive(installation.db, installation.conninfo)
        assign_accounts(installation.db, installation.settings)
        price_new_models(installation.db, installation.settings)
        summarise(installation.db, installation.settings.repositories)


@contextmanager
def snapshot(installation: Installation) -> Iterator[Connection]:
    """Current figures that hold still while they are read."""
    with ExitStack() as stack:
        # The first query fixes the snapshot, and the lock keeps another process's half-done derive out of it.
        with locked(installation.db, Lock.DERIVE):
            refresh(installation)
            stack.enter_context(installation.db.transaction())
            installation.db.execute("set transaction isolation level repeatable read; select")
        yield installation.db
