"""The inbox: a twin of each table that loading fills, and four tables for a laptop's other messages.

A laptop's login can add rows here and nowhere else. It cannot read, change or lock them, nor set `pushed_by`.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct
from sqlalchemy import BigInteger, Column, Index, Table, Text
from sqlalchemy.dialects.postgresql import JSONB

from seatmeter.db.tables.base import TIME, metadata, required, serial_id
from seatmeter.db.tables.evidence import parser_version, table_columns
from seatmeter.etl.rows import columns
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.rows.tables import EVIDENCE, Pending

# The inbox takes only values that the parsers can give. So no sum overflows, no name holds an escape code, and no
# three names together pass the 2,704 bytes that an index's key may have.
_USUAL_RULES = {
    str: f"octet_length({{}}) <= 1000 and {columns.NO_CONTROL_CODES}",
    int: "{} between 0 and 1e14::bigint",
    float: "{} between 0 and 1e6",
    datetime: "{} between '1970-01-01Z' and '2101-01-01Z'",
    bool: columns.UNCHECKED.rule,
}


class _Message(Struct):
    machine: columns.MachineName


class _Claim(_Message):
    renamed_from: str | None


class _PrivateFolder(_Message):
    folder: str


class _Failure(Struct):
    """A laptop's word that its sync stopped. It holds no message, since one can name a private folder."""

    at: datetime
    cause: Literal["name", "format", "settings", "other"]
    # The name that was refused.
    machine: columns.MachineName | None


# By the name that follows `inbox_`.
TABLES: dict[str, Table] = {}
# Each table's checks, by what they are about. An upgrade makes them anew, as it does the views.
CHECKS: dict[str, dict[str, str]] = {}


def _inbox(name: str, row: type[Struct], *more: Column[Any], rules: Sequence[str] = ()) -> Table:
    declared = columns.columns_of(row)
    checks = {column.name: _rule(column) for column in declared} | {f"rule_{n}": r for n, r in enumerate(rules, 1)}
    CHECKS[f"inbox_{name}"] = {subject: rule for subject, rule in checks.items() if rule != columns.UNCHECKED.rule}
    sender = serial_id(BigInteger, is_key=False), required("pushed_by", Text, default="session_user")
    TABLES[name] = Table(f"inbox_{name}", metadata, *table_columns(declared), *more, *sender)
    return TABLES[name]


def _rule(column: columns.Column) -> str:
    if column.choices:
        return f"{column.name} in ({', '.join(map(repr, column.choices))})"
    own = column.mark(columns.InboxCheck)
    return (own.rule if own else _USUAL_RULES[column.type]).replace("{}", column.name)


def _received_at() -> Column[Any]:
    return required("received_at", TIME, default="clock_timestamp()")


for _table in EVIDENCE:
    _inbox(_table.name, _table.row, parser_version(), rules=[*_table.inbox_rules, "parser_version >= 0"])
_inbox("pending", Pending)
_inbox("claim", _Claim)
_inbox("private_folder", _PrivateFolder)
_inbox("attempt", _Message, required("attempt", JSONB), _received_at())
_inbox("failure", _Failure, _received_at())
_positions = _inbox("transcript_file", ReadPosition, rules=["drift is null or drift_from <= drift_to"])
Index("inbox_transcript_file_by_path", _positions.c.machine, _positions.c.path)
