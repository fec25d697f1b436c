"""`prices`: the rates in use, and the models without one."""

from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo
from importlib.metadata import version
from typing import NamedTuple

from psycopg.rows import class_row

from seatmeter.db.database import Connection
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import heading, say, show_table

_BY_HAND = "under [prices] or [aliases] in the settings"


class ModelRates(NamedTuple):
    """Dollars a million tokens."""

    model: str
    input: float | None
    cache_read: float | None
    cache_write_5m: float | None
    cache_write_1h: float | None
    output: float | None
    fast_multiplier: float | None
    long_context_above: int | None
    varies_by_hour: bool | None
    source: str | None
    listed_as: str | None


def rates_in_use(db: Connection, now: datetime) -> list[ModelRates]:
    with db.cursor(row_factory=class_row(ModelRates)) as cursor:
        return cursor.execute("select * from rates_in_use(%s) order by model", [now]).fetchall()


def print_prices(db: Connection, now: datetime, format: str, zone: tzinfo) -> None:
    models = rates_in_use(db, now)
    unpriced = [rates.model for rates in models if rates.input is None]
    fetch = db.execute("select fetched_at from price_list").fetchone()
    fetched_at = fetch.fetched_at if fetch else None

    def terminal() -> None:
        if not models:
            say("No model has been seen yet. Run `seatmeter sync` first.")
        if priced := [rates for rates in models if rates.input is not None]:
            show_table(_table(priced))
        fetched = f", and the list fetched on {fetched_at.astimezone(zone):%b %-d, %Y}" if fetched_at else ""
        heading(f"List prices come from genai-prices {version('genai-prices')}{fetched}.")
        if frozen := _frozen(db, zone):
            heading(frozen)
        if unpriced:
            heading(_no_price(db, now, unpriced))

    after_rows = {"unpriced": unpriced, "fetched_at": fetched_at}
    print_as(format, zone, terminal=terminal, columns=ModelRates._fields, rows=models, after_rows=after_rows.copy)


def print_price_changes(db: Connection, now: datetime, before: Sequence[ModelRates]) -> None:
    """What a fetch changed for the models that the team uses."""
    models = rates_in_use(db, now)
    changed = [rates for rates in models if rates.input is not None and rates not in before]
    say(f"Fetched the newest price list. {'These rates are new.' if changed else 'No rate in use today changed.'}")
    if changed:
        show_table(_table(changed))
    if frozen := _frozen(db, now.tzinfo):
        heading(frozen)
    if unpriced := [rates.model for rates in models if rates.input is None]:
        heading(_no_price(db, now, unpriced))


def _frozen(db: Connection, zone: tzinfo | None) -> str:
    """New models come every few days, so a list that gains none is no longer kept."""
    row = db.execute("select gained_at from price_list where fetched_at > gained_at + interval '45 days'").fetchone()
    if not row:
        return ""
    return (
        f"The fetched list has gained no model since {row.gained_at.astimezone(zone):%b %-d, %Y}. Its makers may have "
        "stopped keeping this format, so upgrade Seatmeter to get new prices."
    )


def _no_price(db: Connection, now: datetime, models: Sequence[str]) -> str:
    return f"There is no price for {words.listed(models, 20)}. {price_remedy(db, now)}"


def _table(models: Sequence[ModelRates]) -> Table:
    rows = [
        [
            rates.model,
            str(rates.source) if rates.listed_as is None else rates.listed_as.partition("/")[0],
            *(_rate(rate) for rate in (rates.input, rates.cache_read, rates.cache_write_5m, rates.cache_write_1h)),
            _rate(rates.output),
            f"{rates.fast_multiplier:.3g}×" if rates.fast_multiplier else "–",
        ]
        for rates in models
    ]
    notes = ["Read and write are the cache's, and 1h is a write to the one-hour cache."]
    for size in sorted({rates.long_context_above for rates in models if rates.long_context_above}):
        names = words.listed([rates.model for rates in models if rates.long_context_above == size])
        notes.append(f"A prompt of over {words.tokens(size)} tokens costs more on {names}.")
    if hourly := [rates.model for rates in models if rates.varies_by_hour]:
        notes.append(f"The rates of {words.listed(hourly)} depend on the time of day.")
    columns = ["Model", "Source", "Input", "Read", "Write", "1h", "Output", "Fast"]
    return Table(columns, rows, 2, title="Dollars a million tokens, now", note=" ".join(notes)).without_empty_columns()


def _rate(rate: float | None) -> str:
    """Cents, and one more digit where a rate needs it."""
    return f"{rate:.3f}".removesuffix("0")


def price_remedy(db: Connection, now: datetime) -> str:
    """One or two sentences, to follow the names of the unpriced models."""
    last = db.execute("select attempted_at, error from price_list").fetchone()
    if last and last.error:
        return f"The newest price list could not be fetched: {last.error}. Try `seatmeter prices update` again."
    if last and timedelta() <= now - last.attempted_at < timedelta(days=1):
        return f"The newest price list does not help, so add the rates {_BY_HAND}."
    return f"Run `seatmeter prices update` to fetch the newest price list, or add the rates {_BY_HAND}."
