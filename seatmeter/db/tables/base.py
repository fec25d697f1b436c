"""The MetaData, and short ways to declare columns. A column is required unless it is declared optional."""

from typing import Any

from sqlalchemy import Column, DateTime, Identity, MetaData, Text, text

metadata = MetaData(naming_convention={"pk": "%(table_name)s_pkey", "fk": "%(table_name)s_%(column_0_name)s_fkey"})

TIME = DateTime(timezone=True)
# Names are compared by their bytes, which is quicker and the same on every server.
NAME = Text(collation="C")


def required(name: str, type: Any, *more: Any, default: str | None = None, **options: Any) -> Column[Any]:
    """`default` is SQL."""
    return Column(name, type, *more, nullable=False, server_default=default and text(default), **options)


def optional(name: str, type: Any) -> Column[Any]:
    return Column(name, type)


def key(name: str, type: Any, *more: Any, default: str | None = None) -> Column[Any]:
    return required(name, type, *more, default=default, primary_key=True, autoincrement=False)


def serial_id(type: Any, *, is_key: bool = True) -> Column[Any]:
    return Column("id", type, Identity(always=True), nullable=False, primary_key=is_key)


def all_required(type: Any, names: str) -> list[Column[Any]]:
    return [required(name, type) for name in names.split()]


def all_optional(type: Any, names: str) -> list[Column[Any]]:
    return [optional(name, type) for name in names.split()]
