-- One row per session, day and branch: its share of what the client counted beyond our own cost and our estimate
-- for placeholders. `keys` are the contexts of these sessions, and of any sessions that they were forked from.
create or replace function unlogged_shares(sessions text[], keys bigint[], since timestamptz, until timestamptz)
returns table (context_key bigint, at timestamptz, branch text, unlogged_usd float8)
language sql stable
begin atomic
    with forks as materialized (
        select session_id, forked_from, started_at from context
        where session_id = any(sessions) and agent_id is null and forked_from is not null
    ),

    -- No row of these spans the start of a fork.
    calls as materialized (
        select
            session_id, day, branch, model, min(at) as at,
            sum(cost_usd + token_usd(estimated_output_tokens - output_tokens, output_rate)) as usd,
            bool_and(cost_usd is not null) as is_priced
        from opaque_charges(since, until)
        where context_key = any(keys)
        group by
            session_id, day, branch, model,
            width_bucket(at, array(select started_at from forks where started_at is not null order by started_at))
    ),

    days as (
        select
            session_id, branch, min(at) as at, sum(usd) as usd,
            sum(sum(usd)) over session as session_usd,
            -- The client knows only the list prices of its maker's models. With any others, the counts differ anyway.
            bool_and(bool_and(is_priced and model in (select model from price where is_claude_model(listed_as))))
                over session as is_comparable
        from calls
        group by session_id, day, branch
        window session as (partition by session_id)
    ),

    -- A fork's count starts from its parent's. That is at least what the parent had logged by then, and at least
    -- the parent's own count less what it logged later. If the parent is a fork with no count, we cannot tell.
    inherited as (
        select
            fork.session_id,
            greatest(
                sum(calls.usd) filter (where calls.at < fork.started_at),
                max(parent.claimed_cost_usd) - coalesce(sum(calls.usd) filter (where calls.at >= fork.started_at), 0),
                max('infinity'::float8) filter (where parent.forked_from is not null and parent.claimed_cost_usd is null)
            ) as usd
        from forks as fork
        join context as parent on parent.session_id = fork.forked_from and parent.agent_id is null
        left join calls on calls.session_id = fork.forked_from
        group by fork.session_id
    )

    select main.context_key, days.at, days.branch, beyond.usd * days.usd / days.session_usd as unlogged_usd
    from days
    join context as main on main.session_id = days.session_id and main.agent_id is null
    left join inherited on inherited.session_id = days.session_id
    cross join lateral (select main.claimed_cost_usd - coalesce(inherited.usd, 0) - days.session_usd as usd) as beyond
    where main.session_id = any(sessions) and days.is_comparable and days.session_usd > 0 and beyond.usd > 0.0001;
end;
