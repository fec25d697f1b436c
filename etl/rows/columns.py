"""What a row's field says about its column, through the marks in its annotation.

Text with no mark is taken for a name. It is cleared in a private folder, so a new field leaks nothing by default.
"""

import builtins
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import fields


class InPrivate(NamedTuple):
    """What replaces the names in a private folder's text. Python and Postgres must read the pattern alike."""

    pattern: str
    replacement: str


class InboxCheck(NamedTuple):
    """The inbox's rule for this column, in place of the usual one for its type. `{}` stands for the column."""

    rule: str


class Width(NamedTuple):
    """For a whole number that is not a four-byte integer."""

    type: Literal["smallint", "bigint"]


# What a whole number's column can hold, unless it has a Width.
LARGEST_INTEGER = 2**31 - 1

HOLDS_NO_NAME = "holds no name"
# In a private folder, the text is kept only if it names one of the clients' built-in agents.
AGENT_TYPE = "agent type"
# The step table has every column of a sighting but those with this mark.
ONLY_FOR_DERIVING = "only for deriving"
UNCHECKED = InboxCheck("true")
NO_CONTROL_CODES = r"{} !~ '[\x01-\x1f\x7f-\x9f]'"

Nameless = Annotated[str, HOLDS_NO_NAME]
MachineName = Annotated[Nameless, InboxCheck("octet_length({}) <= 600 and {} ~ '^[^[:cntrl:]]+$'")]
Small = Annotated[int, Width("smallint")]
Large = Annotated[int, Width("bigint")]
Hash = Annotated[Large, UNCHECKED]

Mark = TypeVar("Mark")


class Column(NamedTuple):
    """`default` is msgspec.NODEFAULT where the field has none. `choices` are the values of a Literal."""

    name: str
    type: Any
    nullable: bool
    default: Any
    choices: tuple[str, ...]
    marks: tuple[Any, ...]

    def mark(self, kind: builtins.type[Mark]) -> Mark | None:
        return next((mark for mark in reversed(self.marks) if isinstance(mark, kind)), None)

    @property
    def may_hold_a_name(self) -> bool:
        return not self.choices and HOLDS_NO_NAME not in self.marks


@cache
def columns_of(row: type[Struct]) -> list[Column]:
    hints = get_type_hints(row, include_extras=True)
    return [_column(field.name, hints[field.name], field.default) for field in fields(row)]


def _column(name: str, hint: Any, default: Any) -> Column:
    marks: tuple[Any, ...] = ()
    nullable = False
    while True:
        if get_origin(hint) is Annotated:
            hint, marks = hint.__origin__, hint.__metadata__ + marks
        elif get_origin(hint) in (Union, UnionType) and NoneType in get_args(hint):
            [hint], nullable = [each for each in get_args(hint) if each is not NoneType], True
        elif get_origin(hint) is Literal:
            return Column(name, str, nullable, default, get_args(hint), marks)
        else:
            return Column(name, hint, nullable, default, (), marks)
