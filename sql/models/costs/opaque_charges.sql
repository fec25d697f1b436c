-- The rows of charges(), for grouping by day or week. Seeing that those come from `at`, the planner would
-- expect a group for each step, and sort. It does not look into a subquery that has a CTE.
create or replace function opaque_charges(since timestamptz, until timestamptz, only_seat text default null)
returns setof charge
language sql stable parallel safe
begin atomic
    with calls as (select * from charges(since, until, only_seat))
    select * from calls;
end;
