-- One row per seat, type of agent, model and set of rates in a period. The bridge needs several sums of these few rows, and so
-- reads the steps only once. `wake_ups` are the seat's own, without its subagents' spawns.
--
-- "Fresh" tokens are new history: written to the cache or, where the client bills no cache writes, sent as input.
create or replace function rate_groups(since timestamptz, until timestamptz, only_seat text, without_machines text[])
returns table (
    seat text, model text, fast boolean, input_rate float8, cache_read_rate float8, output_rate float8,
    search_rate float8, calls bigint, steps bigint, unpriced_steps bigint, unfinished_steps bigint, wake_ups bigint,
    context_tokens bigint, input_tokens bigint, cache_read_tokens bigint, cache_write_tokens bigint,
    cache_write_1h_tokens bigint, output_tokens bigint, rebuilt_tokens bigint, fresh_tokens bigint,
    uncached_tokens bigint, searches bigint, cost_usd float8, input_usd float8, cache_read_usd float8,
    cache_write_usd float8, cache_write_5m_usd float8, output_usd float8, rebuild_usd float8, fresh_usd float8,
    uncached_usd float8, rebuilds bigint, rebuild_rates float8, fresh_calls bigint, fresh_rates float8,
    agent_type text
)
language sql stable parallel safe
begin atomic
    select
        seat,
        model,
        fast,
        input_rate,
        cache_read_rate,
        output_rate,
        search_rate,
        count(*) as calls,
        sum(steps) as steps,
        sum(unpriced_steps) as unpriced_steps,
        count(*) filter (where not finished and part = 0) as unfinished_steps,
        count(*) filter (where starts_wake_up and not is_subagent) as wake_ups,
        sum(context_tokens) as context_tokens,
        sum(input_tokens) as input_tokens,
        sum(cache_read_tokens) as cache_read_tokens,
        sum(cache_write_tokens) as cache_write_tokens,
        sum(cache_write_1h_tokens) as cache_write_1h_tokens,
        sum(output_tokens) as output_tokens,
        sum(rebuilt_tokens) as rebuilt_tokens,
        sum(fresh.tokens) as fresh_tokens,
        sum(case when implicit_cache then cache_write_tokens else input_tokens end) as uncached_tokens,
        sum(searches) as searches,
        sum(cost_usd) as cost_usd,
        sum(input_usd) as input_usd,
        sum(cache_read_usd) as cache_read_usd,
        sum(cache_write_usd) as cache_write_usd,
        sum(token_usd(cache_write_tokens, cache_write_5m_rate)) as cache_write_5m_usd,
        sum(output_usd) as output_usd,
        sum(rebuild_usd) as rebuild_usd,
        sum(token_usd(fresh.tokens, rebuild_rate)) as fresh_usd,
        sum(case when implicit_cache then cache_write_usd else token_usd(input_tokens, input_rate) end) as uncached_usd,
        count(*) filter (where rebuilt_tokens > 0) as rebuilds,
        sum(rebuild_rate - cache_read_rate) filter (where rebuilt_tokens > 0) as rebuild_rates,
        count(*) filter (where fresh.tokens > 0) as fresh_calls,
        sum(rebuild_rate) filter (where fresh.tokens > 0) as fresh_rates,
        case when is_subagent then agent_type else '' end as agent_type
    from charges(since, until, only_seat, without_machines)
    cross join lateral (
        select case when implicit_cache then input_tokens else cache_write_tokens end - rebuilt_tokens as tokens
    ) as fresh
    group by seat, is_subagent, agent_type, model, fast, input_rate, cache_read_rate, output_rate, search_rate;
end;
