-- One row per span that has a cost. Span n runs from the nth of `edges` up to the next.
create or replace function allowance_spend(
    machines text[], with_fast boolean, since timestamptz, until timestamptz, edges timestamptz[]
)
returns table (span integer, cost_usd float8)
language sql stable parallel safe
begin atomic
    select width_bucket(at, edges), coalesce(sum(cost_usd), 0)
    from charges(since, until)
    where machine = any(machines) and (with_fast or not fast)
    group by 1;
end;
