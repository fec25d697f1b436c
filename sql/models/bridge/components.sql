-- One row per seat and kind of token in a period, with the cause that its tokens a step belong to. A seat's rows sum
-- to its cost. Each row also carries the seat's `totals`, so that the bridge gets both from one reading of the steps.
create or replace function components(since timestamptz, until timestamptz, only_seat text, without_machines text[])
returns table (seat text, component text, cause text, steps bigint, tokens float8, usd float8, rate float8, totals jsonb)
language sql stable
begin atomic
    with groups as materialized (
        select * from rate_groups(since, until, only_seat, without_machines)
    ),

    by_component as (
        select
            g.seat,
            c.component,
            c.cause,
            sum(c.tokens) as tokens,
            sum(c.usd) as usd,
            sum(c.rates) / nullif(sum(c.calls), 0) as rate
        from groups as g
        cross join lateral (
            values
                (
                    'carried', 'context', g.cache_read_tokens + g.rebuilt_tokens,
                    g.cache_read_usd + token_usd(g.rebuilt_tokens, g.cache_read_rate), g.calls, g.calls * g.cache_read_rate
                ),
                ('rebuilt', 'rebuilds', g.rebuilt_tokens, g.rebuild_usd, g.rebuilds, g.rebuild_rates),
                ('fresh', 'new_input', g.fresh_tokens, g.fresh_usd, g.fresh_calls, g.fresh_rates),
                ('uncached', 'new_input', g.uncached_tokens, g.uncached_usd, g.calls, g.calls * g.input_rate),
                ('searches', 'new_input', g.searches, g.searches * g.search_rate, g.calls, g.calls * g.search_rate),
                ('output', 'output', g.output_tokens, g.output_usd, g.calls, g.calls * g.output_rate)
        ) as c (component, cause, tokens, usd, calls, rates)
        group by g.seat, c.component, c.cause
    ),

    by_seat as (
        select
            seat,
            sum(steps) as steps,
            sum(unpriced_steps) as unpriced_steps,
            sum(unfinished_steps) as unfinished_steps,
            sum(wake_ups) as wake_ups,
            sum(context_tokens) as context_tokens,
            sum(input_tokens) as input_tokens,
            sum(cache_read_tokens) as cache_read_tokens,
            sum(cache_write_tokens) as cache_write_tokens,
            sum(cache_write_1h_tokens) as cache_write_1h_tokens,
            sum(output_tokens) as output_tokens,
            coalesce(sum(cost_usd), 0) as cost_usd,
            coalesce(sum(input_usd), 0) as input_usd,
            coalesce(sum(cache_read_usd), 0) as cache_read_usd,
            coalesce(sum(cache_write_usd), 0) as cache_write_usd,
            coalesce(sum(cache_write_5m_usd), 0) as cache_write_5m_usd,
            coalesce(sum(output_usd), 0) as output_usd,
            -- One figure for how dear each model was, to tell a change of model from a change of price.
            jsonb_agg(
                jsonb_build_object(
                    'model', model,
                    'agent_type', agent_type,
                    'fast', fast,
                    'long_context', exists (
                        select from price as p
                        where (p.model, p.fast, p.input_rate) = (g.model, g.fast, g.input_rate) and p.min_prompt_tokens > 0
                    ),
                    'calls', calls,
                    'price', input_rate + cache_read_rate + output_rate
                )
            ) as models
        from groups as g
        group by seat
    )

    select c.seat, c.component, c.cause, s.steps, c.tokens, c.usd, c.rate, to_jsonb(s) as totals
    from by_component as c
    join by_seat as s using (seat);
end;
