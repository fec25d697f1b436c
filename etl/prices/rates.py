"""Turns a model's entry in the price list, and the team's own rates for it, into rows of the price table."""

import itertools
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING, Any, NamedTuple

from seatmeter.settings.prices import FIRST_DAY, HIGHEST_RATE, OwnRates

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

_LAST_DAY = date(9999, 1, 1)
_LARGEST_PROMPT = 2**31 - 1
_US_ONLY_FACTOR = 1.1
_SEARCH_USD = 0.01
# Anthropic asks for fast mode by `speed`, and OpenAI by `service_tier`.
_FAST_REQUEST = {"speed": "fast", "service_tier": "priority"}
# Fast rates that genai-prices does not carry, as multiples of the standard ones.
_UNLISTED_FAST_FACTORS = {"claude-opus-4-6": 6.0, "claude-opus-4-7": 6.0}


class ListedModel(NamedTuple):
    """A model's entry in a price list. `service_tier` is one of OpenAI's besides standard and fast, such as flex."""

    provider: str
    model: "ModelInfo"
    service_tier: str | None = None


class Rates(NamedTuple):
    """Dollars a million tokens."""

    input: float
    cache_read: float
    cache_write_5m: float
    cache_write_1h: float
    output: float

    def times(self, factor: float) -> "Rates":
        return Rates(*(rate * factor for rate in self))


class PriceRow(NamedTuple):
    fast: bool
    us_only: bool
    valid_from: datetime
    valid_to: datetime
    from_time: str
    until_time: str
    min_prompt_tokens: int
    max_prompt_tokens: int
    input_rate: float
    cache_read_rate: float
    cache_write_5m_rate: float
    cache_write_1h_rate: float
    output_rate: float
    search_rate: float
    source: str
    listed_as: str | None


def price_rows(listing: ListedModel | None, own: Sequence[OwnRates]) -> Iterator[PriceRow]:
    """One row for each span of days, time of day, speed, region and size of prompt that has a price."""
    constraints = _constraints(listing)
    days = {FIRST_DAY, _LAST_DAY, *(rates.since for rates in own)}
    days |= {constraint.start_date for constraint in constraints if hasattr(constraint, "start_date")}
    for start, end in itertools.pairwise(datetime.combine(day, time(), UTC) for day in sorted(days)):
        mine = max((rates for rates in own if rates.since <= start.date()), key=lambda rates: rates.since, default=None)
        source = ("genai-prices", f"{listing.provider}/{listing.model.id}") if listing and not mine else None
        for hours, fast in itertools.product(_times_of_day([] if mine else constraints), (False, True)):
            at = datetime.combine(start, time.fromisoformat(hours[0]), UTC)
            tiers = _own_tiers(mine, listing, at, fast) if mine else _listed_tiers(listing, at, fast)
            sizes = itertools.pairwise([*sorted(tiers), _LARGEST_PROMPT + 1])
            for (low, high), us_only in itertools.product(sizes, (False, True)):
                rates = tiers[low].times(_US_ONLY_FACTOR if us_only else 1)
                yield PriceRow(
                    fast, us_only, start, end, *hours, low, high - 1, *rates, _SEARCH_USD, *source or ("settings", None)
                )


def free_rows() -> Iterator[PriceRow]:
    """A local model costs nothing, even where a provider sells one of the same name."""
    for row in price_rows(None, [OwnRates(input=0, cache_read=0, output=0)]):
        yield row._replace(search_rate=0, source="local")


def _constraints(listing: ListedModel | None) -> list[Any]:
    """The dates and times of day at which a listed price changes."""
    if not listing:
        return []
    prices, request = listing.model.prices, _request(listing, fast=True).items()
    variants = [variant for variant in listing.model.price_variants or () if variant.when.items() <= request]
    changes: list[Any] = [*(prices if isinstance(prices, list) else ()), *variants]
    return [change.constraint for change in changes]


def _times_of_day(constraints: Sequence[Any]) -> list[tuple[str, str]]:
    """Cuts the day, in UTC, wherever a price starts or ends."""
    edges = [edge for each in constraints if hasattr(each, "start_time") for edge in (each.start_time, each.end_time)]
    moments = (datetime.combine(FIRST_DAY, edge, edge.tzinfo or UTC).astimezone(UTC) for edge in edges)
    return list(itertools.pairwise(sorted({"00:00:00", "24:00:00", *(f"{moment:%H:%M:%S}" for moment in moments)})))


def _request(listing: ListedModel, fast: bool) -> dict[str, str]:
    return {"service_tier": listing.service_tier} if listing.service_tier else _FAST_REQUEST if fast else {}


def _own_tiers(mine: OwnRates, listing: ListedModel | None, at: datetime, fast: bool) -> dict[int, Rates]:
    rates = _with_usual_writes(mine.input, mine.cache_read, mine.cache_write_5m, mine.cache_write_1h, mine.output)
    if fast and mine.fast_multiplier is not None:
        rates = rates.times(mine.fast_multiplier)
    elif fast and (standard := _listed_tiers(listing, at, False)) and standard[0].input:
        rates = rates.times(_listed_tiers(listing, at, True)[0].input / standard[0].input)
    return {0: rates}


def _listed_tiers(listing: ListedModel | None, at: datetime, fast: bool) -> dict[int, Rates]:
    """Rates by the smallest prompt that pays them. Empty if the list gives none."""
    if not listing:
        return {}
    model = listing.model
    standard, price = model.get_prices(at), model.get_prices(at, _request(listing, fast))
    if model.id.endswith(":free"):
        return {0: Rates(0, 0, 0, 0, 0)}
    if not standard.input_mtok or not standard.output_mtok:
        return {}
    factor = 1.0
    if fast and price == standard:
        name = model.id.replace(".", "-")
        factor = next((factor for known, factor in _UNLISTED_FAST_FACTORS.items() if known in name), 1.0)
    read = price.input_mtok if price.cache_read_mtok is None else price.cache_read_mtok
    write, hour_write = price.cache_write_mtok, price.cache_write_1h_mtok
    if "claude" not in model.id:
        # Only Claude always charges extra for a cache write. Elsewhere a write with no listed rate is plain input.
        write = write or price.input_mtok
        hour_write = hour_write or write
    parts = (price.input_mtok, read, write, hour_write, price.output_mtok)
    starts = {0} | {tier.start + 1 for part in parts for tier in getattr(part, "tiers", ())}
    return {
        start: _with_usual_writes(*(_rate(part, start) for part in parts)).times(factor)
        for start in starts
        if 0 <= start <= _LARGEST_PROMPT
    }


def _with_usual_writes(input: float, read: float, write: float | None, hour: float | None, output: float) -> Rates:
    """A cache write with no rate costs what Anthropic charges: 1.25 times input, or twice for the one-hour cache."""
    return Rates(input, read, 1.25 * input if write is None else write, 2 * input if hour is None else hour, output)


def _rate(part: Any, prompt_tokens: int) -> Any:
    if hasattr(part, "tiers"):
        part = next((tier.price for tier in reversed(part.tiers) if prompt_tokens > tier.start), part.base)
    if part is not None and not 0 <= part <= HIGHEST_RATE:
        raise ValueError("a rate is out of range")
    return None if part is None else float(part)
