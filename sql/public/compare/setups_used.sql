-- One row per seat, model, effort and Claude Code version in use from `since` up to `until`.
create or replace function setups_used(since timestamptz, until timestamptz)
returns table (seat text, model text, effort text, version text, steps bigint, cost_usd float8)
language sql stable parallel safe
begin atomic
    select
        seat,
        model || case when fast then ' (fast)' else '' end,
        effort,
        coalesce(nullif(version, ''), 'unknown'),
        sum(steps),
        coalesce(sum(cost_usd), 0)
    from charges(since, until)
    group by seat, model, fast, effort, version;
end;
