"""Finds a model in the price list, however a gateway spells it, and never as a model that it only resembles."""

import itertools
import re
from collections.abc import Iterator, Sequence

from genai_prices.data_snapshot import find_provider_by_id
from genai_prices.types import ModelInfo, Provider

from seatmeter.etl.prices.rates import ListedModel

# Claude Code marks the long context window as [1m]. We mark a Codex service tier in the same way, as in [flex].
_MARK = re.compile(r"(?:\[(\w+)]){1,2}$")
_BEDROCK_ID = re.compile(r"[a-z-]+\.[a-z]")
_VERSION = r"\d{1,2}(?:[.-]\d{1,2}(?!\d))?"
_CLAUDE = re.compile(rf"claude-(?:(?P<first>{_VERSION})-)?(?P<family>[a-z]+)(?:-(?P<last>{_VERSION})(?!\d))?")
# What may follow a model's name and leave it the same model: a snapshot's date, Bedrock's revision, a mode.
_SAME_MODEL = re.compile(
    r"(?:[-@:](?:\d{8}|\d{4}-\d\d-\d\d|\d{4}|(?:preview|exp)(?:-\d\d-\d{2,4})?|v\d(?::\d)?|latest|default|thinking|1m))*"
)
# Codex's own source names its reserve model as this one.
_OTHER_NAMES = {"gpt-reserve": "gpt-5.6-luna"}


def plain_name(model: str) -> str:
    return _MARK.sub("", model)


def find_listing(lists: Sequence[list[Provider]], model: str) -> ListedModel | None:
    """The model's entry in the first list that has one."""
    mark = _MARK.search(model)
    tier = mark[1] if mark and not mark[1][0].isdigit() else None
    name = plain_name(model).lower()
    # A router may write a model as its family and the rest of its name, as in kimi/k3.
    names = dict.fromkeys([name, _OTHER_NAMES.get(name, name), *[name.replace("/", "-")] * (name.count("/") == 1)])
    for spelling, providers in itertools.product(names, lists):
        for provider, found in _entries(providers, spelling):
            if not tier or any(variant.when.get("service_tier") == tier for variant in found.price_variants or ()):
                return ListedModel(provider.id, found, tier)
    return None


def _entries(providers: list[Provider], name: str) -> Iterator[tuple[Provider, ModelInfo]]:
    """Entries that are this model, the likeliest seller first."""
    bare = name.rpartition("/")[2]
    for provider, reference in _named_sellers(providers, name, bare):
        for spelling in _spellings(reference):
            found = provider.find_model(spelling, all_providers=providers)
            if found and _is_same_model(found, spelling):
                yield provider, found
    # Open models have no maker that sells them, so take the first provider that lists this very name.
    for provider in sorted(providers, key=lambda provider: (provider.model_match is None, provider.id != "openrouter")):
        yield from ((provider, found) for found in provider.models if found.id.lower() == name)
    for provider in providers:
        if provider.id in ("openai", "openrouter"):
            yield from ((provider, found) for found in provider.models if _is_other_name(found, bare))


def _named_sellers(providers: list[Provider], name: str, bare: str) -> Iterator[tuple[Provider, str]]:
    """The providers that the name points to, each with the part of the name that it would know."""
    # A gateway puts its route first, as in openrouter/anthropic/claude-sonnet-4.6.
    routes = [(part[1], name[part.end() :]) for part in re.finditer(r"([^/]+)/", name)]
    if _BEDROCK_ID.match(bare):
        routes.append(("aws", bare))
    if "@" in bare:
        routes.append(("google", bare))
    for route, rest in routes:
        if provider := find_provider_by_id(providers, route):
            yield provider, rest
    for reference in dict.fromkeys((bare, name)):
        yield from (
            (maker, reference) for maker in providers if maker.model_match and maker.model_match.is_match(reference)
        )


def _spellings(name: str) -> Iterator[str]:
    """The name, and for Claude also Anthropic's own: claude-opus-4-6 for anthropic--claude-4.6-opus."""
    yield name
    claude = _CLAUDE.search(name)
    if claude and bool(claude["first"]) != bool(claude["last"]) and _SAME_MODEL.fullmatch(name, claude.end()):
        version = (claude["first"] or claude["last"]).replace(".", "-")
        yield f"claude-{claude['family']}-{version}"
        yield f"claude-{version}-{claude['family']}"


def _is_other_name(found: ModelInfo, name: str) -> bool:
    return name in (found.id.rpartition("/")[2], f"{found.id}-latest")


def _is_same_model(found: ModelInfo, name: str) -> bool:
    """The list matches many names by their start alone, which would make claude-opus-4-10 an Opus 4.1."""
    if name == found.id.lower() or not found.is_match(name + "~"):
        return True
    known = next(end for end in range(len(name) + 1) if found.is_match(name[:end] + "~"))
    # The start that the list knows can end within a date, or on the dash before it.
    suffix = re.search(r"(?:[-@:](?:\d{4,8}|v\d)?)?$", name[:known])
    return bool(suffix and _SAME_MODEL.fullmatch(name, suffix.start()))
