-- One row per group of the steps from `since` up to `until`. Columns not named in `by` are null.
create or replace function totals(since timestamptz, until timestamptz, by text[])
returns table (
    seat text, machine text, project text, model text, effort text, agent_type text, trigger text,
    kind text, context text, day date, week date,
    steps bigint, input_tokens bigint, cache_read_tokens bigint, cache_write_tokens bigint,
    output_tokens bigint, cost_usd float8, unpriced_steps bigint, context_tokens bigint
)
language sql stable parallel safe
begin atomic
    select
        case when 'seat' = any(by) then seat end,
        case when 'machine' = any(by) then machine end,
        case when 'project' = any(by) then project end,
        case when 'model' = any(by) then model end,
        case when 'effort' = any(by) then effort end,
        case when 'agent_type' = any(by) then agent_type end,
        case when 'trigger' = any(by) then trigger end,
        case when 'kind' = any(by) then kind end,
        case when 'context' = any(by) then context end,
        case when 'day' = any(by) then day end,
        case when 'week' = any(by) then week_start end,
        sum(steps),
        sum(input_tokens),
        sum(cache_read_tokens),
        sum(cache_write_tokens),
        sum(output_tokens),
        coalesce(sum(cost_usd), 0),
        sum(unpriced_steps),
        sum(context_tokens)
    from charge
    where at >= since and at < until
    group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11;
end;
