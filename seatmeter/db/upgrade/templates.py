"""Fills in the lists of columns in our views and functions, so that a new column of evidence reaches them unasked."""

from collections.abc import Iterable
from typing import Any

from jinja2 import Environment, StrictUndefined
from sqlalchemy import Column

from seatmeter.db.alchemy import DIALECT
from seatmeter.db.dimensions import DIMENSIONS
from seatmeter.db.tables import derived, inbox, metadata
from seatmeter.etl.rows.tables import EVIDENCE, Sighting


def _names(columns: Iterable[Column[Any]], without: str = "") -> str:
    return ", ".join(column.name for column in columns if column.name != without)


def _declarations(columns: Iterable[Column[Any]]) -> str:
    """As a function's result, where a column cannot have a collation."""
    return ", ".join(f"{c.name} {c.type.compile(DIALECT).partition(' COLLATE')[0]}" for c in columns)


def _is_unknown(column: Column[Any]) -> str:
    """True where the column has its default, or is null if it has none."""
    default: Any = column.server_default
    return f"{column.name} is not distinct from {default.arg if default is not None else 'null'}"


_JINJA = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_JINJA.filters |= {"names": _names, "declarations": _declarations, "is_unknown": _is_unknown}
_JINJA.globals |= {
    # What a parser says of a step, the part of that which the step table keeps, and the whole step table.
    "sighting": [metadata.tables["sighting"].c[name] for name in Sighting.__struct_fields__],
    "sighted": [metadata.tables["step"].c[column.name] for column in derived.SIGHTED],
    "step": list(metadata.tables["step"].c),
    "evidence": EVIDENCE,
    "inbox": inbox.TABLES.values(),
    "tables": metadata.tables,
    "dimensions": DIMENSIONS,
}


def rendered(text: str) -> str:
    return _JINJA.from_string(text).render() if "{{" in text or "{%" in text else text
