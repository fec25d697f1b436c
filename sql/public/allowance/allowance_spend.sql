-- One row per span that has a cost. Span n runs from the nth of `edges` up to the next.
-- It counts the steps of `machines`, or of all machines if that is null, and of `only_account` if one is given.
create or replace function allowance_spend(
    machines text[], with_fast boolean, since timestamptz, until timestamptz, edges timestamptz[],
    only_account text default null
)
returns table (span integer, cost_usd float8)
language sql stable parallel safe
begin atomic
    select
        width_bucket(at, edges) as span,
        coalesce(sum(cost_usd), 0) as cost_usd
    from charges(since, until)
    -- With this collation the index on machines serves, so only their contexts and steps are read.
    where (machines is null or machine collate "C" = any(machines))
        -- Seeing a plain `account = only_account`, the planner expects one step, and looks up each step's price by
        -- itself. That takes several times as long.
        and coalesce(account = only_account, only_account is null)
        and (with_fast or not fast)
    group by span;
end;
