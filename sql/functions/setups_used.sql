-- One row per seat, model, effort and Claude Code version in use from `since` up to `until`.
create or replace function setups_used(since timestamptz, until timestamptz)
returns table (seat text, model text, effort text, version text, steps bigint, cost_usd float8)
language sql stable parallel safe
begin atomic
    with by_context as (
        select context_key, model, fast, effort, version, sum(steps) as steps, sum(cost_usd) as cost_usd
        from charge
        where at >= since and at < until
        group by context_key, model, fast, effort, version
    )

    select
        -- Looked up one by one, since a join would read every context in history.
        (select seat from context where context_key = b.context_key),
        model || case when fast then ' (fast)' else '' end,
        effort,
        coalesce(nullif(version, ''), 'unknown'),
        sum(steps),
        coalesce(sum(cost_usd), 0)
    from by_context as b
    group by 1, 2, 3, 4;
end;
