from datetime import UTC, datetime

import pytest
from genai_prices import Usage, calc_price

from tests.lines import step
from tests.team import SHARED, needs_shared

ARN = "arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/a1b2"


def costs(team):
    team.run("sync")
    return [row["cost_usd"] for row in team.json("steps")["rows"]]


def test_sql_prices_agree_with_genai_prices_across_dates_tiers_and_providers(team):
    models = {
        "claude-opus-4-6": "anthropic",
        "claude-sonnet-4-5-20250929": "anthropic",
        "claude-fable-5-1": "anthropic",
        "us.anthropic.claude-sonnet-4-5-20250929-v1:0": "aws",
        "claude-sonnet-4-5@20250929": "google",
    }
    expected = []
    for day in (12, 13):
        for model, provider in models.items():
            for read in (189_000, 189_001):
                at = datetime(2026, 3, day, 0, len(expected), tzinfo=UTC)
                team.write("s1.jsonl", step(at, model=model, input=1000, read=read, write=10_000, hour=False))
                usage = Usage(
                    input_tokens=11_000 + read, cache_read_tokens=read, cache_write_tokens=10_000, output_tokens=100
                )
                price = calc_price(usage, model, provider_id=provider, genai_request_timestamp=at)
                expected.append(float(price.total_price))
    assert costs(team) == pytest.approx(expected)


def test_what_genai_prices_leaves_out_is_priced_too(team):
    million = {"input": 1_000_000, "output": 0}
    team.write(
        "s1.jsonl",
        step(0, model="claude-opus-4-8[1m]", **million),
        step(1, model="claude-opus-4-7", usage={"speed": "fast"}, **million),
        step(2, usage={"speed": "fast"}, **million),
        step(3, usage={"inference_geo": "us", "server_tool_use": {"web_search_requests": 10}}, **million),
    )
    assert costs(team) == pytest.approx([5, 30, 10, 5.6])


def test_an_unknown_model_is_unpriced_until_an_alias_or_own_rates_price_all_its_history(team):
    team.write("s1.jsonl", *(step(at, model=m, input=1_000_000, output=0) for at, m in enumerate([ARN, "house-7"])))
    assert costs(team) == [None, None]
    assert "unpriced" in team.run("usage").out and "$0.00" not in team.run("usage").out
    team.settings(f'[aliases]\n"{ARN}" = "claude-opus-4-8"\n[prices.house-7]\ninput = 2\noutput = 8\ncache_read = 0.1')
    assert [row["cost_usd"] for row in team.json("steps")["rows"]] == [5, 2]


def test_own_rates_from_a_date_leave_the_list_price_before_it(team):
    team.write("s1.jsonl", *(step(f"2026-12-{day}T12:00:00Z", input=1_000_000, output=0) for day in (14, 15)))
    team.settings('[[prices."claude-opus-4-8"]]\nfrom = 2026-12-15\ninput = 4\noutput = 20\ncache_read = 0.4')
    assert costs(team) == [5, 4]


def million_each(team, *models, at="2026-12-22T10:00"):
    """The cost of a million input tokens on each model, sent as ten requests so that no long-context rate applies."""
    lines = (step(f"{at}:{second:02}Z", model=model, input=100_000, output=0) for second, model in enumerate(models))
    team.write("s1.jsonl", *lines)
    return [cost and round(cost * 10, 6) for cost in costs(team)]


def test_other_makers_models_cost_their_makers_list_price(team):
    models = (
        "glm-5.1",
        "zai/glm-5.1",
        "kimi-k2.5",
        "deepseek-v4-pro",
        "MiniMax-M2.1",
        "gpt-5.6-sol",
        "codex-mini-latest",
    )
    assert million_each(team, *models) == [0.828, 1.4, 0.6, 0.66, 0.3, 5, 1.5]


def test_a_gateways_spelling_is_the_same_model(team):
    spellings = {
        "anthropic--claude-4.6-opus": 5,
        "openrouter/anthropic/claude-sonnet-4.6": 3,
        "vertex_ai/claude-sonnet-4-6": 3,
        "anthropic/claude-fable-5.1": 10,
        "bedrock/us.anthropic.claude-opus-4-6-v1": 5.5,
        "claude-opus-4-6-thinking": 5,
        "claude-sonnet-4-20250514": 3,
        "claude-opus-4-1@20250805": 15,
        "our-proxy/openai/gpt-5.4": 2.5,
        "azure/gpt-5.2-20251211": 1.75,
    }
    assert dict(zip(spellings, million_each(team, *spellings), strict=True)) == spellings


def test_an_unknown_id_is_never_priced_as_the_model_that_it_starts_like(team):
    models = [
        "claude-opus-4-10",
        "claude-opus-4-10-20270301",
        "claude-opus-4.10",
        "claude-opus-4-10@20270301",
        "us.anthropic.claude-opus-4-50-v1:0",
        "anthropic--claude-4.10-opus",
        "claude-haiku-4-5-1",
        "claude-opus-4-8-ultra",
        "deepseek-v4-pro-2",
        "gpt-5.10",
        "gpt-5.4[hyperfast]",
        "opus",
    ]
    assert million_each(team, *models) == [None] * len(models)


@needs_shared
@pytest.mark.parametrize(
    ("case", "expected"),
    [("third-party-prices", [0.828, 0.6, 0.66, 0.3, 10]), ("gateway-model-spellings", [5, 3, 3, 10])],
)
def test_the_field_cases_are_priced(team, case, expected):
    team.settings(machines={"studio": SHARED / "field-cases" / case})
    assert costs(team) == pytest.approx(expected)


def test_deepseek_costs_more_in_its_peak_hours(team):
    times = "00:59", "01:00", "03:59", "04:00", "09:59", "10:00", "23:59"
    lines = (step(f"2026-12-22T{at}:00Z", model="deepseek-v4-pro", input=1_000_000, output=0) for at in times)
    team.write("s1.jsonl", *lines)
    assert costs(team) == pytest.approx([0.66, 1.32, 1.32, 0.66, 1.32, 0.66, 0.66])


def test_openais_tiers_agree_with_genai_prices(team):
    expected = []
    for day in ("2026-10-11", "2026-10-12", "2026-12-22"):
        for model, tier in (("gpt-5.5", "priority"), ("gpt-5.6-sol", "flex"), ("gpt-6.2-sol", "ultrafast")):
            for read in (261_000, 261_001):
                at = datetime.fromisoformat(f"{day}T00:00:{len(expected):02}Z")
                name, usage = (model, {"speed": "fast"}) if tier == "priority" else (f"{model}[{tier}]", {})
                line = step(at, model=name, usage=usage, input=1000, read=read, write=10_000, hour=False)
                team.write("s1.jsonl", line)
                counts = Usage(
                    input_tokens=11_000 + read, cache_read_tokens=read, cache_write_tokens=10_000, output_tokens=100
                )
                price = calc_price(counts, model, genai_request_timestamp=at, price_context={"service_tier": tier})
                expected.append(float(price.total_price))
    assert costs(team) == pytest.approx(expected)
