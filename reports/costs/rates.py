"""Why a seat paid other rates: other models, more work in subagents, another cache lifetime, or new prices."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from seatmeter.reports.costs.bridge import factor_usd
from seatmeter.reports.costs.pairs import Pair, SeatTotals
from seatmeter.reports.layout import words

RATE_CAUSES = ("models", "agents", "cache_lifetime", "fast_mode", "long_context", "prices")


class ModelUse(NamedTuple):
    """A seat's calls at one set of rates. `price` is one figure for how dear those were, or None if unknown.

    `agent_type` is empty for the main threads.
    """

    model: str
    agent_type: str
    fast: bool
    long_context: bool
    calls: int
    price: float | None


class RateChange(NamedTuple):
    """`cause` is one of RATE_CAUSES. `evidence` is a phrase with the figures."""

    seat: str
    cause: str
    usd: float
    evidence: str


class _Model(NamedTuple):
    share: float
    price: float


def rate_changes(pair: Pair, before: Sequence[ModelUse], after: Sequence[ModelUse]) -> list[RateChange]:
    """Parts that sum to the `rates` of the seat's bridge.

    Each is estimated by itself. What the estimates leave over is shared among them by their size, so a cause that
    did not change gets nothing.
    """
    was, became = _models(before), _models(after)
    # A model that only one period used has the same price in both.
    old = {name: model.price for name, model in (became | was).items()}
    new = {name: model.price for name, model in (was | became).items()}
    usual = {name: (old[name] + new[name]) / 2 for name in old}
    costs = pair.before.cost_usd, pair.after.cost_usd
    writes = pair.before.cache_write_usd, pair.after.cache_write_usd
    # Subagents often run on another model, so more of their steps move the mean price with no change of model.
    agents_before, agents_after = _agents(before, usual), _agents(after, usual)
    on_old_models = sum(agent.share * agents_before.get(name, agent).price for name, agent in agents_after.items())
    estimates = {
        "agents": factor_usd(*costs, _mean_price(was, usual), on_old_models),
        "models": factor_usd(*costs, on_old_models, _mean_price(became, usual)),
        "prices": factor_usd(
            *costs,
            _mean_price(was, old) + _mean_price(became, old),
            _mean_price(was, new) + _mean_price(became, new),
        ),
        "cache_lifetime": factor_usd(*writes, _hour_markup(pair.before), _hour_markup(pair.after)),
    }
    if _hour_share(pair.before) == _hour_share(pair.after):
        estimates["cache_lifetime"] = 0
    size, left = sum(map(abs, estimates.values())), pair.bridge.rates - sum(estimates.values())
    if size < 1e-9:
        return [RateChange(pair.name, "prices", pair.bridge.rates, "")]
    hour_shares = _hour_share(pair.before), _hour_share(pair.after)
    told = {
        "agents": ("agents", _agent_evidence(agents_before, agents_after, estimates["agents"])),
        "models": ("models", _model_evidence(before, after, usual, estimates["models"])),
        "prices": _why_prices(before, after, old, new, estimates["prices"]),
        "cache_lifetime": ("cache_lifetime", _went("the one-hour cache", *hour_shares, "writes")),
    }
    return [
        RateChange(pair.name, cause, estimates[part] + left * abs(estimates[part]) / size, evidence)
        for part, (cause, evidence) in told.items()
    ]


def _models(uses: Iterable[ModelUse]) -> dict[str, _Model]:
    calls: dict[str, int] = defaultdict(int)
    prices: dict[str, float] = defaultdict(float)
    for use in uses:
        if use.price is not None:
            calls[use.model] += use.calls
            prices[use.model] += use.calls * use.price
    total = sum(calls.values())
    return {name: _Model(count / total, prices[name] / count) for name, count in calls.items()}


def _agents(uses: Iterable[ModelUse], prices: dict[str, float]) -> dict[str, _Model]:
    """Each type of agent, as if it were one model."""
    return _models(use._replace(model=use.agent_type, price=prices[use.model]) for use in uses if use.price is not None)


def _mean_price(models: dict[str, _Model], prices: dict[str, float]) -> float:
    return sum(model.share * prices[name] for name, model in models.items())


def _hour_markup(totals: SeatTotals) -> float:
    return words.ratio(totals.cache_write_usd, totals.cache_write_5m_usd) or 1


def _hour_share(totals: SeatTotals) -> float:
    return words.ratio(totals.cache_write_1h_tokens, totals.cache_write_tokens) or 0


def _went(what: str, before: float, after: float, of: str) -> str:
    was, became = words.percent(before), words.percent(after)
    return "" if was == became else f"{what and f'{what} went '}from {was} to {became} of {of}"


def _agent_evidence(was: dict[str, _Model], became: dict[str, _Model], usd: float) -> str:
    both = became | was
    mean = sum(agent.share * agent.price for agent in was.values())
    shares = {
        name: [side[name].share if name in side else 0 for side in (was, became)] for name in sorted(both) if name
    }
    name = max(
        shares, key=lambda name: (shares[name][1] - shares[name][0]) * (both[name].price - mean) * usd, default=""
    )
    return name and _went(f"{words.clipped(name)} subagents", shares[name][0], shares[name][1], "steps")


def _model_evidence(before: Sequence[ModelUse], after: Sequence[ModelUse], prices: dict[str, float], usd: float) -> str:
    """For the type of agent that moved most. Models of one price count as one, since a move between them is free."""
    old, new = _agents(before, prices), _agents(after, prices)
    moves = {name: agent.share * (agent.price - old[name].price) * usd for name, agent in new.items() if name in old}
    if not moves:
        return ""
    agent_type = max(sorted(moves), key=moves.__getitem__)
    was, became = (_models(use for use in uses if use.agent_type == agent_type) for uses in (before, after))
    whose = (
        f"the {words.clipped(agent_type)} subagents' " if agent_type else "the main threads' " * (len(old | new) > 1)
    )
    by_price: dict[float, list[str]] = defaultdict(list)
    for name in sorted(was | became):
        by_price[round(prices[name], 1)].append(name)
    mean = (_mean_price(was, prices) + _mean_price(became, prices)) / 2

    def share(models: dict[str, _Model], price: float) -> float:
        return sum(models[name].share for name in by_price[price] if name in models)

    price = max(by_price, key=lambda price: (share(became, price) - share(was, price)) * (price - mean) * usd)
    names = words.listed(list(dict.fromkeys(map(words.model_name, by_price[price]))))
    return _went(names, share(was, price), share(became, price), f"{whose}steps")


def _why_prices(
    before: Sequence[ModelUse], after: Sequence[ModelUse], old: dict[str, float], new: dict[str, float], usd: float
) -> tuple[str, str]:
    """The cause and its evidence, where the same model cost more or less."""

    def shares(field: str) -> tuple[float, ...]:
        return tuple(
            sum(use.calls for use in uses if getattr(use, field)) / sum(use.calls for use in uses)
            for uses in (before, after)
        )

    moved = {"fast_mode": shares("fast"), "long_context": shares("long_context")}
    cause, (was, became) = max(moved.items(), key=lambda item: (item[1][1] - item[1][0]) * usd)
    if (became - was) * usd > 0:
        return cause, _went("", was, became, "steps")
    model = max(sorted(old), key=lambda name: (new[name] - old[name]) * usd)
    return "prices", f"{words.model_name(model)} was billed at {'higher' if usd > 0 else 'lower'} rates"
