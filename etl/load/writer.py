"""Writes rows to Postgres with COPY, by the names of their columns."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec.structs import astuple
from psycopg import sql

from seatmeter.db.database import Connection, require_no_restore
from seatmeter.etl.rows.evidence import TableRows
from seatmeter.etl.rows.tables import EVIDENCE

_STAGED = sql.Identifier("staged")
_STAGE = sql.SQL("create temp table staged as select {columns} from {table} limit 0")
_INSERT = sql.SQL("insert into {table} ({columns}) select {columns} from staged")
_UNLESS_STORED = sql.SQL(
    " except select {columns} from {table} where {key} = any(array(select distinct {key} from staged))"
)

Rows = Iterable[tuple[Any, ...]]


class Writer:
    """Each of its methods must run inside a transaction."""

    def __init__(self, db: Connection, prefix: str) -> None:
        self._db = db
        self._prefix = prefix
        self._types: dict[str, list[int]] = {}

    def add_evidence(self, table: TableRows, parser_version: int, *, may_repeat: bool) -> None:
        """Repeats would do no harm to the figures, but a file that is often read again would pile them up."""
        if table.rows:
            version = (parser_version,)
            rows = (astuple(row) + version for row in table.rows)
            self._insert(table.name, (*table.columns, "parser_version"), rows, may_repeat)

    def add(self, table: TableRows) -> None:
        if table.rows:
            self._insert(table.name, table.columns, map(astuple, table.rows), may_repeat=False)

    def upsert(self, table: TableRows, key: Sequence[str]) -> None:
        """For read positions. Ones from before a restore would skip the lines that the backup lacks."""
        if self._prefix:
            self.add(table)
        else:
            self._replace(table, key)
        require_no_restore(self._db)

    def _replace(self, table: TableRows, key: Sequence[str]) -> None:
        names = {"table": sql.Identifier(table.name), "columns": _list(table.columns)}
        update = sql.SQL(" on conflict ({}) do update set ({}) = ({})").format(
            _list(key), _list(table.columns), _list(table.columns, "excluded")
        )
        with self._staged(table.name, table.columns, map(astuple, table.rows)):
            self._db.execute(_INSERT.format(**names) + update)

    def _insert(self, table: str, columns: Sequence[str], rows: Rows, may_repeat: bool) -> None:
        table = self._prefix + table
        names = {"table": sql.Identifier(table), "columns": _list(columns)}
        # A laptop may not read the tables that it writes to, so there the hub drops the repeats.
        if self._prefix or not may_repeat:
            return self._copy(sql.Identifier(table), table, columns, rows)
        key = sql.Identifier(next(each.lookup[0] for each in EVIDENCE if each.name == table))
        with self._staged(table, columns, rows):
            self._db.execute(_INSERT.format(**names) + _UNLESS_STORED.format(**names, key=key))

    @contextmanager
    def _staged(self, table: str, columns: Sequence[str], rows: Rows) -> Iterator[None]:
        self._db.execute(_STAGE.format(table=sql.Identifier(table), columns=_list(columns)))
        self._copy(_STAGED, table, columns, rows)
        yield
        self._db.execute("drop table pg_temp.staged")

    def _copy(self, target: sql.Identifier, table: str, columns: Sequence[str], rows: Rows) -> None:
        cursor = self._db.cursor()
        if table not in self._types:
            # This needs no right to read the table.
            cursor.execute(
                sql.SQL("select {} from (select (null::{}).*) as no_row").format(_list(columns), sql.Identifier(table))
            )
            self._types[table] = [column.type_code for column in cursor.description or ()]
        with cursor.copy(sql.SQL("copy {} ({}) from stdin (format binary)").format(target, _list(columns))) as copy:
            copy.set_types(self._types[table])
            for row in rows:
                copy.write_row(row)


def _list(columns: Sequence[str], *qualifier: str) -> sql.Composed:
    return sql.SQL(", ").join(sql.Identifier(*qualifier, column) for column in columns)
