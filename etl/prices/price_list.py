"""The price lists in use: the one that comes with genai-prices, and the newest one that was fetched."""

import re
from collections.abc import Collection
from datetime import datetime
from typing import Any

import genai_prices
import msgspec
from genai_prices.data import providers as installed
from genai_prices.types import Provider, _providers_from_raw

from seatmeter.db.database import Connection
from seatmeter.errors import Failure
from seatmeter.etl.prices.matching import find_listing
from seatmeter.etl.prices.rates import ListedModel, price_rows

_MOST_MODELS = 20_000
_MOST_PRICES_A_MODEL = 100


class _Provider(msgspec.Struct, omit_defaults=True):
    """The parts of a provider that we keep."""

    id: str
    name: str
    api_pattern: str
    models: list[dict[str, Any]]
    model_match: Any = None
    provider_match: Any = None
    fallback_model_providers: Any = None


class _ListWithUnits(msgspec.Struct):
    providers: list[_Provider]


def price_lists(db: Connection) -> list[list[Provider]]:
    """The newer list first. The other still prices whatever that one lacks."""
    row = db.execute("select library_version, providers from price_list where providers is not null").fetchone()
    if not row:
        return [installed]
    try:
        fetched = _parse(_decode(row.providers))
    except ValueError:
        # A later genai-prices may not read an older list, and has a newer one of its own.
        return [installed]
    return [fetched, installed] if row.library_version == genai_prices.__version__ else [installed, fetched]


def store_price_list(db: Connection, content: bytes, models_in_use: Collection[str], now: datetime) -> None:
    """Checks a fetched list and makes it the newest. Every model is then priced again."""
    try:
        providers = _decode(content)
        _check(providers)
    except (ValueError, TypeError, ArithmeticError, RecursionError, re.error):
        raise Failure("the answer is not a price list that this release can read") from None
    row = db.execute("select providers, gained_at, fetched_at from price_list where providers is not null").fetchone()
    old = _decode(row.providers) if row else []
    gained_at = (row.gained_at or row.fetched_at) if row and _models(providers) <= _models(old) else now
    if old:
        _keep_dropped_models(providers, old, models_in_use)
    db.execute(
        "update price_list set error = null, fetched_at = %s, gained_at = %s, library_version = %s, providers = %s",
        [now, gained_at, genai_prices.__version__, msgspec.json.encode(providers)],
    )
    db.execute("update model set looked_up = false")


def _models(providers: list[_Provider]) -> set[tuple[str, str]]:
    return {(provider.id, model["id"]) for provider in providers for model in provider.models}


def _decode(content: bytes) -> list[_Provider]:
    found: list[_Provider] | _ListWithUnits = msgspec.json.decode(content, type=list[_Provider] | _ListWithUnits)
    return found if isinstance(found, list) else found.providers


def _parse(providers: list[_Provider]) -> list[Provider]:
    return _providers_from_raw(msgspec.to_builtins(providers))


def _check(providers: list[_Provider]) -> None:
    """Tries every entry now, so that none can fail a later sync, when its model is first used."""
    if not 0 < sum(len(provider.models) for provider in providers) <= _MOST_MODELS:
        raise ValueError("no models, or too many")
    for provider in _parse(providers):
        _compile_patterns([provider.model_match, provider.provider_match, *(model.match for model in provider.models)])
        for model in provider.models:
            if isinstance(model.prices, list) and not 0 < len(model.prices) <= _MOST_PRICES_A_MODEL:
                raise ValueError("no prices, or too many")
            if not (provider.id + model.id).isprintable():
                raise ValueError("a name has control characters")
            for tier in {None, *(variant.when.get("service_tier") for variant in model.price_variants or ())}:
                list(price_rows(ListedModel(provider.id, model, tier), ()))


def _compile_patterns(clauses: list[Any]) -> None:
    for clause in clauses:
        re.compile(getattr(clause, "regex", ""))
        _compile_patterns(getattr(clause, "or_", None) or getattr(clause, "and_", []))


def _keep_dropped_models(new: list[_Provider], old: list[_Provider], models_in_use: Collection[str]) -> None:
    """History must keep its price when a later list leaves a model out."""
    old_list, new_list = _parse(old), _parse(new)
    for name in models_in_use:
        listing = find_listing([old_list], name)
        if listing and not find_listing([new_list], name):
            for provider in old:
                if dropped := [model for model in provider.models if model["id"] == listing.model.id]:
                    same = next((other for other in new if other.id == provider.id), None)
                    if not same:
                        new.append(same := msgspec.structs.replace(provider, models=[]))
                    same.models += [model for model in dropped if model not in same.models]
