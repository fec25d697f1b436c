-- One row per agent type. `runs` includes those known only from a parent's report.
create or replace function subagent_types(since timestamptz, until timestamptz, only_seats text[] default null)
returns table (
    agent_type text, runs bigint, boot_tokens integer, reported_only_runs bigint, reported_only_tokens bigint,
    cost_usd float8, boot_share float8, mostly_boot_runs bigint, read_only_runs bigint, read_only_boot_usd float8
)
language sql stable
begin atomic
    select
        agent_type,
        count(*) as runs,
        (percentile_cont(0.5) within group (order by boot_tokens))::integer as boot_tokens,
        count(*) filter (where steps = 0) as reported_only_runs,
        coalesce(sum(tokens) filter (where steps = 0), 0)::bigint as reported_only_tokens,
        coalesce(sum(cost_usd), 0) as cost_usd,
        sum(boot_usd) / nullif(sum(cost_usd), 0) as boot_share,
        count(*) filter (where boot_usd > cost_usd / 2) as mostly_boot_runs,
        count(*) filter (where not wrote) as read_only_runs,
        coalesce(sum(boot_usd) filter (where not wrote), 0) as read_only_boot_usd
    from agent_runs(since, until, only_seats)
    group by agent_type;
end;
