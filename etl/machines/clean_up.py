"""How long a machine keeps its transcripts, and which silent laptops are about to lose theirs."""

from datetime import datetime

from msgspec.structs import replace

from seatmeter.db.database import Connection, sql_file
from seatmeter.etl.machines.attempt import FolderState
from seatmeter.etl.runtimes.registry import RUNTIMES, runtime_of


def with_clean_up(folder: FolderState) -> FolderState:
    """Adds how long the client keeps its files in this folder of the local machine."""
    owners = [runtime for runtime in RUNTIMES if set(runtime.subfolders) & set(folder.subfolders)]
    owners = owners or [*filter(None, [runtime_of(f"/{folder.newest_file}")])]
    days = [runtime.keeps_days(folder.path) for runtime in owners if runtime.cleans_up]
    return replace(folder, keeps_days=min(days, default=0))


def laptops_at_risk(db: Connection, now: datetime) -> dict[str, str]:
    """By machine, a sentence with its remedy. Until a laptop is among these, its silence may well be leave."""
    return {
        row.machine: f"{row.machine}: last synced {(now - row.synced_at).days} days ago, and it deletes transcripts "
        f"after {row.keeps_days:g} days. Run `seatmeter sync` there before an agent starts, and check the schedule. "
        "If it is gone for good, list it with push = true and retired = true."
        for row in db.execute(sql_file("machines/laptops_at_risk"), {"now": now})
    }
