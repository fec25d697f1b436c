"""The tables that loading fills, built from the Structs in etl/rows."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    literal,
    text,
)

from seatmeter.db.tables.base import NAME, TIME, metadata, required, serial_id
from seatmeter.etl.rows import columns
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.rows.tables import EVIDENCE, Pending

_TYPES: dict[type, Any] = {str: NAME, bool: Boolean, int: Integer, float: Double, datetime: TIME}
_WIDTHS: dict[str, Any] = {"smallint": SmallInteger, "bigint": BigInteger}


def table_columns(declared: Iterable[columns.Column]) -> list[Column[Any]]:
    """A field's default is its column's too, which gives a new column its value in the rows that are stored already."""
    return [
        Column(
            column.name,
            _WIDTHS[width.type] if (width := column.mark(columns.Width)) else _TYPES[column.type],
            nullable=column.nullable,
            server_default=_default(column.default),
        )
        for column in declared
    ]


def _default(value: Any) -> Any:
    if value in (None, msgspec.NODEFAULT) or isinstance(value, datetime):
        return None
    return text(str(literal(value).compile(compile_kwargs={"literal_binds": True})))


def parser_version() -> Column[Any]:
    """Which reading of its file wrote a row, so that a newer reading can replace it."""
    return required("parser_version", SmallInteger, default="0")


def _index(table: str, name: str, *indexed: str, where: str | None = None) -> None:
    on = [metadata.tables[table].c[column] for column in indexed]
    Index(f"{table}_{name}", *on, postgresql_where=where and text(where))


for _table in EVIDENCE:
    Table(_table.name, metadata, *table_columns(columns.columns_of(_table.row)), parser_version())
    _index(_table.name, f"by_{_table.lookup[0].partition('_')[0]}", *_table.lookup)

# A context belongs to the machine that loaded it first.
metadata.tables["context_fact"].append_column(required("loaded_at", TIME, default="now()"))

Table("pending", metadata, serial_id(BigInteger), *table_columns(columns.columns_of(Pending)))
Table(
    "transcript_file",
    metadata,
    *table_columns(columns.columns_of(ReadPosition)),
    PrimaryKeyConstraint("machine", "path"),
)

_index("sighting", "by_step", "step_key")
_index("context_fact", "by_openrig_name", "value", where="kind in ('openrig_title', 'openrig_stem')")
_index("event", "broadcasts", "at", where="kind = 'broadcast'")
_index("event", "handoffs_to", "queue_item", where="kind = 'handoff'")
_index("event", "handoffs_from", "handed_off_from", where="kind = 'handoff'")
_index("work_event", "by_time", "at")
_index("work_event", "by_identity", "identity")
_index("work_event", "by_pull_request", "pull_request", where="pull_request is not null")
_index("agent_report", "by_agent", "agent_id")
_index("agent_report", "by_call", "call_id", where="source = 'call'")
_index("agent_report", "by_time", "at")
_index("meter_sighting", "by_time", "at")
_index("meter_sighting", "by_machine", "machine", "at")
_index(
    "meter_sighting",
    "by_reset",
    "runtime",
    "machine",
    "login",
    "resets_at",
    where="limit_type in ('seven_day', 'thirty_day') and limit_name = '' and used_percent > 0",
)
_index("transcript_file", "damaged", "machine", where="skipped_lines > 0 or ends_torn")
_index("transcript_file", "drifted", "machine", where="drift is not null")
