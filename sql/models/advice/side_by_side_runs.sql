-- One row per subagent run. The runs of one parent that overlap in time have the same `fan_out`.
create or replace function side_by_side_runs(since timestamptz, until timestamptz, only_seats text[])
returns table (
    parent_key bigint, fan_out bigint, context_key bigint, seat text, started_at timestamptz, ended_at timestamptz,
    steps bigint, tokens bigint, cost_usd float8, boot_tokens integer, boot_usd float8, fan_out_boot_share float8,
    agent_type text, runtime text, wrote boolean, carried_boot_usd float8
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
        from agent_runs(since, until, only_seats)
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
        parent_key, fan_out, context_key, seat, started_at, ended_at, steps, tokens, cost_usd, boot_tokens, boot_usd,
        (sum(boot_tokens) over together)::float8
            / nullif(sum(tokens) filter (where boot_tokens is not null) over together, 0) as fan_out_boot_share,
        agent_type, runtime, wrote, carried_boot_usd
    from grouped
    window together as (partition by parent_key, fan_out);
end;
