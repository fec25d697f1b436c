-- One row per group of the steps from `since` up to `until`. Columns not named in `by` are null.
create or replace function totals(since timestamptz, until timestamptz, by text[])
returns table (
    seat text, machine text, project text, model text, effort text, agent_type text, trigger text,
    kind text, context text, day date, week date, "position" text, context_size text, rebuild_cause text,
    steps bigint, input_tokens bigint, cache_read_tokens bigint, cache_write_tokens bigint,
    output_tokens bigint, cost_usd float8, unpriced_steps bigint, context_tokens bigint,
    wake_ups bigint, idle_wake_ups bigint, rebuild_usd float8,
    runtime text, account text, repository text, branch text, pull_request text, skill text, hour timestamptz
)
language sql stable parallel safe
begin atomic
    select
        case when 'seat' = any(by) then seat end as seat,
        case when 'machine' = any(by) then machine end as machine,
        case when 'project' = any(by) then project end as project,
        case when 'model' = any(by) then model end as model,
        case when 'effort' = any(by) then effort end as effort,
        case when 'agent_type' = any(by) then agent_type end as agent_type,
        case when 'trigger' = any(by) then trigger end as trigger,
        case when 'kind' = any(by) then kind end as kind,
        case when 'context' = any(by) then context end as context,
        case when 'day' = any(by) then day end as day,
        case when 'week' = any(by) then week_start end as week,
        case when 'position' = any(by) then position_band(position) end as position,
        case when 'context_size' = any(by) then size_band(context_tokens) end as context_size,
        case when 'rebuild_cause' = any(by) then coalesce(rebuild_cause, 'none') end as rebuild_cause,
        sum(steps) as steps,
        sum(input_tokens) as input_tokens,
        sum(cache_read_tokens) as cache_read_tokens,
        sum(cache_write_tokens) as cache_write_tokens,
        sum(output_tokens) as output_tokens,
        coalesce(sum(cost_usd), 0) as cost_usd,
        sum(unpriced_steps) as unpriced_steps,
        sum(context_tokens) as context_tokens,
        count(*) filter (where starts_wake_up) as wake_ups,
        count(*) filter (where starts_wake_up and idle) as idle_wake_ups,
        coalesce(sum(rebuild_usd) filter (where rebuilt_tokens > 0), 0) as rebuild_usd,
        case when 'runtime' = any(by) then runtime end as runtime,
        case when 'account' = any(by) then account end as account,
        case when 'repository' = any(by) then repository end as repository,
        case when 'branch' = any(by) then branch end as branch,
        case when 'pull_request' = any(by) then pull_request end as pull_request,
        case when 'skill' = any(by) then skill end as skill,
        case when 'hour' = any(by) then date_trunc('hour', at, (select team_zone())) end as hour
    from opaque_charges(since, until)
    group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 26, 27, 28, 29, 30, 31, 32;
end;
