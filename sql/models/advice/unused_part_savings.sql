-- One row per context and policy: what it paid for the MCP servers, and for the skill list, that its seat never used.
-- `pieces` holds the boots' parts and their uses, for one seat in one client.
create or replace function unused_part_savings(pieces jsonb, logs_skills boolean)
returns table (context_key bigint, policy text, usd float8, tokens float8, names text[], names_usd float8[])
language sql immutable parallel safe
begin atomic
    with part as (
        select *, bool_or(source = 'use') over (partition by name) as is_used
        from jsonb_to_recordset(pieces)
            as (context_key bigint, source text, name text, detail text, tokens float8, cost_usd float8)
    )

    select
        context_key,
        case when name = 'skill list' then 'unused_skills' else 'unused_servers' end as policy,
        sum(cost_usd) as usd, sum(tokens) as tokens,
        array_agg(name order by name) as names, array_agg(cost_usd order by name) as names_usd
    from part
    -- A private folder's servers have no names, so we cannot tell which were called.
    where not is_used and (detail = 'MCP server' and name is not null or name = 'skill list' and logs_skills)
    group by context_key, policy;
end;
