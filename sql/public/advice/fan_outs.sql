-- One row per fan-out: two or more subagents that one context ran side by side.
-- Every boot but one is the same boot paid again.
create or replace function fan_outs(since timestamptz, until timestamptz)
returns table (
    seat text, context text, started_at timestamptz, wall_time interval, runs bigint, reported_only_runs bigint,
    tokens bigint, cost_usd float8, boot_share float8, repeated_boot_tokens bigint, repeated_boot_usd float8
)
language sql stable
begin atomic
    with ordered as (
        select
            *,
            started_at <= max(ended_at) over (
                partition by parent_key order by started_at, ended_at
                rows between unbounded preceding and 1 preceding
            ) as overlaps_earlier
        from agent_runs(since, until)
        where parent_key is not null and agent_type not in ('warmup', 'compaction')
    ),

    grouped as (
        select
            *,
            count(*) filter (where overlaps_earlier is not true) over (
                partition by parent_key order by started_at
            ) as fan_out
        from ordered
    )

    select
        min(seat),
        (select context from context where context_key = grouped.parent_key),
        min(started_at),
        max(ended_at) - min(started_at),
        count(*),
        count(*) filter (where steps = 0),
        sum(tokens)::bigint,
        sum(cost_usd),
        sum(boot_tokens)::float8 / nullif(sum(tokens) filter (where boot_tokens is not null), 0),
        sum(boot_tokens) - max(boot_tokens),
        sum(boot_usd) - max(boot_usd)
    from grouped
    group by parent_key, fan_out
    having count(*) > 1;
end;
