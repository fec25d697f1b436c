"""JSON and CSV for programs and spreadsheets, and the writing of a report's files."""

import csv
import dataclasses
import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta, tzinfo
from decimal import Decimal
from pathlib import Path
from typing import Any


def plain(value: Any, zone: tzinfo) -> Any:
    """The value in JSON's own types, with times in the team's zone."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        return round(float(value), 8) + 0.0
    if isinstance(value, datetime):
        return value.astimezone(zone).isoformat()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        return value.total_seconds()
    if hasattr(value, "as_json"):
        return plain(value.as_json(), zone)
    if hasattr(value, "_asdict"):
        return plain(value._asdict(), zone)
    if dataclasses.is_dataclass(value):
        return plain(vars(value), zone)
    if isinstance(value, Mapping):
        return {key: plain(item, zone) for key, item in value.items()}
    return [plain(item, zone) for item in value]


def to_json(value: Any, zone: tzinfo) -> str:
    return json.dumps(plain(value, zone), indent=2, ensure_ascii=False) + "\n"


def print_json_rows(rows: Iterable[Any], zone: tzinfo, last: Callable[[], dict[str, Any]] = dict) -> None:
    """`{"rows": [...]}`, written as the rows come, so that any number of them fit in memory.

    `last` gives further keys, once the rows are done.
    """
    sys.stdout.write('{"rows": [')
    for index, row in enumerate(rows):
        sys.stdout.write((",\n" if index else "\n") + json.dumps(plain(row, zone), ensure_ascii=False))
    rest = "".join(f",\n{json.dumps(key)}: {json.dumps(plain(value, zone))}" for key, value in last().items())
    print(f"\n]{rest}}}")


def print_csv(columns: Sequence[str], rows: Iterable[Any], zone: tzinfo) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    for row in rows:
        cells = plain(row, zone)
        writer.writerow([_as_text(cells[column]) for column in columns])


def write_files(folder: Path, files: Mapping[str, bytes | str]) -> None:
    """Makes the folder if need be. A reader sees each old file or the new one, never half of one."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        draft = folder / f".{name}.{os.getpid()}"
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(folder / name)
        finally:
            draft.unlink(missing_ok=True)


def _as_text(cell: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
