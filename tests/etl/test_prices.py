from datetime import UTC, datetime

import pytest
from genai_prices import Usage, calc_price

from tests.lines import step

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
