-- One row per group of the steps from `since` up to `until`. Columns not named in `by` are null.
create or replace function totals(since timestamptz, until timestamptz, by text[])
returns table (
    seat text, machine text, project text, model text, effort text, agent_type text, trigger text,
    kind text, context text, day date, week date, "position" text, context_size text, rebuild_cause text,
    steps bigint, input_tokens bigint, cache_read_tokens bigint, cache_write_tokens bigint,
    output_tokens bigint, cost_usd float8, unpriced_steps bigint, context_tokens bigint,
    wake_ups bigint, idle_wake_ups bigint, rebuild_usd float8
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
        case when 'position' = any(by) then position_band(position) end,
        case when 'context_size' = any(by) then size_band(context_tokens) end,
        case when 'rebuild_cause' = any(by) then coalesce(rebuild_cause, 'none') end,
        sum(steps),
        sum(input_tokens),
        sum(cache_read_tokens),
        sum(cache_write_tokens),
        sum(output_tokens),
        coalesce(sum(cost_usd), 0),
        sum(unpriced_steps),
        sum(context_tokens),
        count(*) filter (where starts_wake_up),
        count(*) filter (where starts_wake_up and idle),
        coalesce(sum(rebuild_usd) filter (where rebuilt_tokens > 0), 0)
    from opaque_charges(since, until)
    group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14;
end;
