-- One row per subagent run in the period. A run with no steps is known only from its parent's report.
-- `tokens` is the size at which it ended, which is what a parent reports. `boot_usd` is what its first step paid for the
-- boot, and `carried_boot_usd` what all its steps did.
create or replace function agent_runs(since timestamptz, until timestamptz, only_seats text[] default null)
returns table (
    agent_type text, seat text, parent_key bigint, started_at timestamptz, ended_at timestamptz,
    steps bigint, tokens bigint, cost_usd float8, boot_tokens integer, boot_usd float8, wrote boolean,
    context_key bigint, runtime text, carried_boot_usd float8
)
language sql stable
begin atomic
    with worked as (
        select
            context_key,
            min(at) as started_at,
            max(at) as ended_at,
            sum(steps) as steps,
            max(context_tokens + output_tokens) as tokens,
            coalesce(sum(cost_usd), 0) as cost_usd,
            max(context_tokens) filter (where is_boot) as boot_tokens,
            sum(cost_usd - output_usd) filter (where is_boot) as boot_usd,
            sum((cost_usd - output_usd) * least(boot_tokens, context_tokens) / nullif(context_tokens, 0))
                as carried_boot_usd,
            -- A command that is not known to be harmless may have written.
            bool_or(kind not in ('read', 'wait', 'answer')) as wrote
        from charges(since, until)
        where is_subagent and (only_seats is null or seat = any(only_seats))
        group by context_key
    )

    select
        c.agent_type, c.seat, c.parent_key,
        least(w.started_at, (select max(at) from event where context_key = w.context_key and at <= w.started_at))
            as started_at,
        w.ended_at, w.steps, w.tokens, w.cost_usd, w.boot_tokens, w.boot_usd, w.wrote, w.context_key,
        c.runtime, w.carried_boot_usd
    from worked as w
    -- `limit 1` makes this an index lookup, in place of a scan of all the contexts ever stored.
    cross join lateral (select * from context where context_key = w.context_key limit 1) as c

    union all

    select
        agent_type, seat, parent_key, started_at, ended_at, 0 as steps, tokens,
        null as cost_usd, null as boot_tokens, null as boot_usd, null as wrote, null as context_key,
        null as runtime, null as carried_boot_usd
    from unseen_runs(since, until)
    where tokens is not null and not is_teammate and (only_seats is null or seat = any(only_seats));
end;
