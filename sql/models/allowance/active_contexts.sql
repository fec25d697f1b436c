-- One row per context with a step in the hour up to `until`, with what it did in that hour. The dearest comes first.
create or replace function active_contexts(until timestamptz)
returns table (
    context text, seat text, machine text, runtime text, is_subagent boolean, account text, repository text,
    branch text, last_step_at timestamptz, context_tokens integer, steps bigint, unpriced_steps bigint,
    cost_usd float8, fast_usd float8, idle_wake_ups bigint, idle_tokens bigint, idle_trigger text
)
language sql stable parallel safe
begin atomic
    select
        context,
        seat,
        machine,
        runtime,
        is_subagent,
        (array_agg(account order by at desc))[1] as account,
        nullif((array_agg(repository order by at desc))[1], 'unknown') as repository,
        nullif((array_agg(branch order by at desc))[1], 'unknown') as branch,
        max(at) as last_step_at,
        (array_agg(context_tokens order by steps desc, at desc))[1] as context_tokens,
        sum(steps) as steps,
        sum(unpriced_steps) as unpriced_steps,
        coalesce(sum(cost_usd), 0) as cost_usd,
        coalesce(sum(cost_usd) filter (where fast), 0) as fast_usd,
        count(*) filter (where idle and starts_wake_up and steps = 1) as idle_wake_ups,
        coalesce(sum(context_tokens) filter (where idle), 0) as idle_tokens,
        mode() within group (order by trigger) filter (where idle) as idle_trigger
    -- A step at this very moment counts too.
    from charges(until - interval '1 hour' + interval '1 microsecond', until + interval '1 microsecond')
    group by context, seat, machine, runtime, is_subagent
    order by cost_usd desc, context;
end;
