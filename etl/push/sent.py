"""One login's rows while the hub admits them. They lie in temporary sent_ tables, one for each table of the inbox."""

from collections.abc import Sequence

from sqlalchemy import TableClause, column, select, table, tuple_
from sqlalchemy.dialects.postgresql import distinct_on, insert

from seatmeter.db.alchemy import execute
from seatmeter.db.database import Connection
from seatmeter.db.tables import inbox, metadata
from seatmeter.etl.rows.tables import EVIDENCE

_SENT = {
    name: table(f"sent_{name}", *(column(each.name, each.type) for each in waiting.c))
    for name, waiting in inbox.TABLES.items()
}
# A claim and a failure can name a machine that the login may not push for. That is what they are about.
_OF_A_MACHINE = [sent for name, sent in _SENT.items() if "machine" in sent.c and name not in ("claim", "failure")]
_OWN = table("own", column("machine"))


def take(db: Connection, login: str) -> None:
    """One statement moves all the rows, so it sees each of the login's commits whole or not at all."""
    moves = []
    for name, waiting in inbox.TABLES.items():
        db.execute(f"create temp table sent_{name} on commit drop as table {waiting.name} limit 0".encode())
        taken = waiting.delete().where(waiting.c.pushed_by == login).returning(*waiting.c).cte(f"taken_{name}")
        moves.append(_SENT[name].insert().from_select(taken.c.keys(), select(taken)).cte(f"kept_{name}"))
    execute(db, select().add_cte(*moves))


def rename_machine(db: Connection, old: str, new: str) -> None:
    for sent in _OF_A_MACHINE:
        execute(db, sent.update().where(sent.c.machine == old).values(machine=new))


def keep_own_rows(db: Connection, runtimes: Sequence[str]) -> None:
    """Drops the rows about other logins' machines, and those of runtimes that the hub does not know."""
    for sent in _OF_A_MACHINE:
        execute(db, sent.delete().where(sent.c.machine.not_in(select(_OWN.c.machine))))
        if "runtime" in sent.c:
            execute(db, sent.delete().where(sent.c.runtime.not_in(runtimes)))


def store(db: Connection) -> None:
    """Adds the evidence that is not stored already, and the latest read position of each file."""
    for evidence in EVIDENCE:
        stored, sent = metadata.tables[evidence.name], _SENT[evidence.name]
        names = _shared_columns(sent, evidence.name)
        is_near = tuple_(*stored.c[evidence.lookup]).in_(select(*sent.c[evidence.lookup]))
        new = select(*sent.c[names]).except_(select(*stored.c[names]).where(is_near))
        execute(db, stored.insert().from_select(names, new))

    sent, names = _SENT["transcript_file"], _shared_columns(_SENT["transcript_file"], "transcript_file")
    latest = select(*sent.c[names]).ext(distinct_on(sent.c.machine, sent.c.path))
    adding = insert(metadata.tables["transcript_file"])
    adding = adding.from_select(names, latest.order_by(sent.c.machine, sent.c.path, sent.c.id.desc()))
    execute(db, adding.on_conflict_do_update(index_elements=["machine", "path"], set_=dict(adding.excluded.items())))


def _shared_columns(sent: TableClause, stored: str) -> tuple[str, ...]:
    return tuple(each.name for each in sent.c if each.name in metadata.tables[stored].c)
