"""Takes the names out of a row or a parser's state, by the marks on its fields."""

import re
from collections.abc import Collection
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from seatmeter.etl.rows.columns import AGENT_TYPE, Column, InPrivate, columns_of

AnyStruct = TypeVar("AnyStruct", bound=Struct)


def without_names(row: AnyStruct, built_in_agents: Collection[str] = ()) -> AnyStruct:
    """A field's marks hold for all the text in it, be that in a list, a set or a dictionary's keys."""

    def cleared(value: Any, column: Column) -> Any:
        if isinstance(value, Struct):
            return without_names(value, built_in_agents)
        if isinstance(value, str):
            return _cleared_text(value, column, built_in_agents)
        if isinstance(value, dict):
            return _joined([(cleared(key, column), cleared(each, column)) for key, each in value.items()])
        if type(value) in (list, set, tuple):
            return type(value)(cleared(each, column) for each in value)
        return value

    columns = (column for column in columns_of(type(row)) if column.type not in (int, bool, float))
    return replace(row, **{column.name: cleared(getattr(row, column.name), column) for column in columns})


def empty_value(column: Column) -> str | None:
    return None if column.nullable else column.default if isinstance(column.default, str) else ""


def _cleared_text(text: str, column: Column, built_in_agents: Collection[str]) -> str | None:
    if not column.may_hold_a_name or (AGENT_TYPE in column.marks and text in built_in_agents):
        return text
    rule = column.mark(InPrivate)
    return re.sub(rule.pattern, rule.replacement, text) if rule else empty_value(column)


def _joined(items: list[tuple[Any, Any]]) -> dict[Any, Any]:
    """Where two keys have become one, their counts add up."""
    joined: dict[Any, Any] = {}
    for key, value in items:
        joined[key] = joined.get(key, 0) + value if type(value) is int else value
    return joined
