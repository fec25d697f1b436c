"""The one switch behind `--format`."""

import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import tzinfo
from typing import Any

from seatmeter.reports.layout.export import print_csv, print_json_rows, to_json


def print_as(
    format: str,
    zone: tzinfo,
    *,
    terminal: Callable[[], None],
    columns: Sequence[str],
    rows: Iterable[Any],
    document: object = None,
    after_rows: Callable[[], dict[str, Any]] = dict,
) -> None:
    """Prints a result for a person, a spreadsheet or a program.

    CSV is `columns` of the `rows`. JSON is `document` if there is one, and otherwise `{"rows": [...]}` followed by
    the keys of `after_rows`. Rows are printed as they come, and `terminal` is left to read them itself.
    """
    if format == "csv":
        print_csv(columns, rows, zone)
    elif format != "json":
        terminal()
    elif document is None:
        print_json_rows(rows, zone, after_rows)
    else:
        sys.stdout.write(to_json(document, zone))
