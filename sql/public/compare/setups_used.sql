-- One row per seat, model, effort and client version in use from `since` up to `until`.
create or replace function setups_used(since timestamptz, until timestamptz)
returns table (seat text, model text, effort text, version text, steps bigint, cost_usd float8, runtime text)
language sql stable parallel safe
begin atomic
    select
        seat,
        model || case when fast then ' (fast)' else '' end as model,
        effort,
        coalesce(nullif(version, ''), 'unknown') as version,
        sum(steps) as steps,
        coalesce(sum(cost_usd), 0) as cost_usd,
        runtime
    from charges(since, until)
    group by seat, model, fast, effort, version, runtime;
end;
