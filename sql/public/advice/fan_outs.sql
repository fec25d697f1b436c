-- One row per fan-out: two or more subagents that one context ran side by side.
-- Every boot but one is the same boot paid again.
create or replace function fan_outs(since timestamptz, until timestamptz, only_seats text[] default null)
returns table (
    seat text, context text, started_at timestamptz, wall_time interval, runs bigint, reported_only_runs bigint,
    tokens bigint, cost_usd float8, boot_share float8, repeated_boot_tokens bigint, repeated_boot_usd float8
)
language sql stable
begin atomic
    select
        min(seat) as seat,
        (select context from context where context_key = runs.parent_key) as context,
        min(started_at) as started_at,
        max(ended_at) - min(started_at) as wall_time,
        count(*) as runs,
        count(*) filter (where steps = 0) as reported_only_runs,
        sum(tokens)::bigint as tokens,
        sum(cost_usd) as cost_usd,
        min(fan_out_boot_share) as boot_share,
        sum(boot_tokens) - max(boot_tokens) as repeated_boot_tokens,
        sum(boot_usd) - max(boot_usd) as repeated_boot_usd
    from side_by_side_runs(since, until, only_seats) as runs
    group by parent_key, fan_out
    having count(*) > 1;
end;
