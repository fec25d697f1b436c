"""Fills the price table for the models that were seen, from genai-prices and the team's own rates."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct, field

from seatmeter.db.database import Connection

_FIRST, _LAST = date(2000, 1, 1), date(9999, 1, 1)
_LARGEST_PROMPT = 2**31 - 1
_US_ONLY = 1.1
_SEARCH_USD = 0.01
# Fast rates that genai-prices does not carry, as multiples of the standard ones.
_FAST = {"claude-opus-4-6": 6.0, "claude-opus-4-7": 6.0}

Rate = Annotated[float, Meta(ge=0, le=1e6)]


class OwnRates(Struct, frozen=True, forbid_unknown_fields=True):
    """A team's own dollars a million tokens, from a date on."""

    input: Rate
    output: Rate
    cache_read: Rate
    cache_write_5m: Rate | None = None
    cache_write_1h: Rate | None = None
    fast_multiplier: Rate | None = None
    since: date = field(default=_FIRST, name="from")


class Rates(NamedTuple):
    input: float
    cache_read: float
    cache_write_5m: float
    cache_write_1h: float
    output: float

    @classmethod
    def of(cls, input: float, read: float | None, short: float | None, hour: float | None, output: float) -> "Rates":
        return cls(
            input,
            input if read is None else read,
            1.25 * input if short is None else short,
            2 * input if hour is None else hour,
            output,
        )

    def times(self, factor: float) -> "Rates":
        return Rates(*(rate * factor for rate in self))


def price_new_models(db: Connection, own: Mapping[str, Sequence[OwnRates]], aliases: Mapping[str, str]) -> None:
    with db.transaction():
        models = db.execute("update model set looked_up = true where not looked_up returning model").fetchall()
        for (model,) in models:
            plain = model.removesuffix("[1m]")
            name = aliases.get(model) or aliases.get(plain) or plain
            rates = own.get(model) or own.get(plain) or own.get(name) or ()
            db.execute("delete from price where model = %s", [model])
            with db.cursor().copy("copy price from stdin") as copy:
                for row in _price_rows(_listed(name.removesuffix("[1m]")), rates):
                    copy.write_row((model, *row))
        if models:
            db.execute("analyze price")


def _listed(name: str) -> Any:
    from genai_prices.data import providers

    provider_id = "aws" if "anthropic." in name else "google" if "@" in name else "anthropic"
    provider = next(provider for provider in providers if provider.id == provider_id)
    return provider.find_model(name.removeprefix("anthropic/"), all_providers=providers)


def _price_rows(listed: Any, own: Sequence[OwnRates]) -> Iterator[tuple[Any, ...]]:
    changes = []
    if listed:
        changes += listed.prices if isinstance(listed.prices, list) else []
        changes += [variant for variant in listed.price_variants or () if "speed" in variant.when]
    days = {getattr(change.constraint, "start_date", _FIRST) for change in changes}
    days |= {_FIRST, _LAST, *(rates.since for rates in own)}
    for start, end in itertools.pairwise(datetime.combine(day, time(), UTC) for day in sorted(days)):
        mine = max((r for r in own if r.since <= start.date()), key=lambda r: r.since, default=None)
        for fast, us_only in itertools.product((False, True), repeat=2):
            tiers = _own_tiers(mine, listed, start, fast) if mine else _listed_tiers(listed, start, fast)
            for low, high in itertools.pairwise([*sorted(tiers), _LARGEST_PROMPT + 1]):
                rates = tiers[low].times(_US_ONLY if us_only else 1)
                source = "settings" if mine else "genai-prices"
                yield fast, us_only, start, end, low, high - 1, *rates, _SEARCH_USD, source


def _own_tiers(mine: OwnRates, listed: Any, at: datetime, fast: bool) -> dict[int, Rates]:
    rates = Rates.of(mine.input, mine.cache_read, mine.cache_write_5m, mine.cache_write_1h, mine.output)
    if fast and mine.fast_multiplier is not None:
        rates = rates.times(mine.fast_multiplier)
    elif fast and (standard := _listed_tiers(listed, at, False)):
        rates = rates.times(_listed_tiers(listed, at, True)[0].input / standard[0].input)
    return {0: rates}


def _listed_tiers(listed: Any, at: datetime, fast: bool) -> dict[int, Rates]:
    """Rates by the smallest prompt that pays them."""
    standard = listed.get_prices(at) if listed else None
    if standard is None or not standard.input_mtok or not standard.output_mtok:
        return {}
    price = listed.get_prices(at, {"speed": "fast"}) if fast else standard
    factor = 1.0
    if fast and price == standard:
        factor = next((factor for name, factor in _FAST.items() if name in listed.id), 1.0)
    parts = (
        price.input_mtok,
        price.cache_read_mtok,
        price.cache_write_mtok,
        price.cache_write_1h_mtok,
        price.output_mtok,
    )
    starts = {0} | {tier.start + 1 for part in parts for tier in getattr(part, "tiers", ())}
    return {start: Rates.of(*(_rate(part, start) for part in parts)).times(factor) for start in starts}


def _rate(part: Any, prompt_tokens: int) -> Any:
    if hasattr(part, "tiers"):
        part = next((tier.price for tier in reversed(part.tiers) if prompt_tokens > tier.start), part.base)
    return None if part is None else float(part)
