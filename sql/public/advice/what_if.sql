-- One row per context, idleness and cause of rebuild: what the four main policies would have saved on those steps.
-- savings() has every policy. docs/advice.md has the assumptions.
create or replace function what_if(
    since timestamptz, until timestamptz, only_seat text default null, compact_at integer default 200000,
    output_cut float8 default 0.3, handover integer default 2000, summary integer default 10000
)
returns table (
    seat text, context text, idle boolean, rebuild_cause text, steps bigint, cost_usd float8,
    fresh_usd float8, compact_usd float8, no_idle_usd float8, less_output_usd float8,
    rebuild_usd float8, rebuild_after_fresh_usd float8, rebuild_after_compact_usd float8,
    wake_ups bigint, restarts bigint, human_restarts bigint, inherited_tokens bigint, compactions bigint,
    largest_tokens integer
)
language sql stable parallel safe
begin atomic
    with carried as (
        select context_key, sum(cost_usd) as usd from content_pieces(since, until, only_seat)
        where source = 'own_output'
        group by context_key
    )

    select
        seat, context, idle, rebuild_cause,
        sum(steps) as steps,
        coalesce(sum(cost_usd), 0) as cost_usd,
        coalesce(sum(fresh_usd), 0) as fresh_usd,
        coalesce(sum(compact_usd), 0) as compact_usd,
        coalesce(sum(no_idle_usd), 0) as no_idle_usd,
        -- What a context paid to carry its output is spread over its rows by their steps.
        coalesce(sum(less_output_usd), 0) + coalesce(
            output_cut * min(carried.usd) * sum(steps) / nullif(sum(sum(steps)) over (partition by context_key), 0), 0
        ) as less_output_usd,
        coalesce(sum(rebuild_usd), 0) as rebuild_usd,
        coalesce(
            sum(rebuild_usd * greatest(rebuilt_tokens - coalesce(fresh_shed, 0), 0) / rebuilt_tokens)
                filter (where rebuilt_tokens > 0 and restarts is not true), 0
        ) as rebuild_after_fresh_usd,
        coalesce(
            sum(rebuild_usd * greatest(rebuilt_tokens - coalesce(compact_shed, 0), 0) / rebuilt_tokens)
                filter (where rebuilt_tokens > 0), 0
        ) as rebuild_after_compact_usd,
        count(*) filter (where starts_wake_up) as wake_ups,
        count(*) filter (where restarts) as restarts,
        count(*) filter (where restarts and trigger = 'human') as human_restarts,
        coalesce(sum(inherited_tokens) filter (where restarts), 0) as inherited_tokens,
        count(*) filter (where compacts) as compactions,
        max(context_tokens) as largest_tokens
    from call_savings(since, until, only_seat, output_cut, summary, null)
    left join (
        select
            context_key, step_key, 1 as steps, inherited_tokens, fresh_shed, compact_shed, restarts, compacts,
            fresh_usd, compact_usd
        from history_savings(since, until, only_seat, compact_at, handover, summary)
    ) as history using (context_key, step_key, steps)
    left join carried using (context_key)
    group by context_key, seat, context, idle, rebuild_cause;
end;
