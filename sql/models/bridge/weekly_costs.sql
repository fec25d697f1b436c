-- One row per seat and week, with only what a trend needs: over many weeks, each further sum costs time.
create or replace function weekly_costs(since timestamptz, until timestamptz)
returns table (week_start date, seat text, steps bigint, cost_usd float8)
language sql stable parallel safe
begin atomic
    select week_start, seat, sum(steps) as steps, coalesce(sum(cost_usd), 0) as cost_usd
    from opaque_charges(since, until)
    group by week_start, seat;
end;
