-- The rows of charges(), for a query that groups them by day or week. The planner sees that both come from `at`,
-- expects as many groups as steps, and sorts every step. A CTE hides that, so it hashes and needs no sort.
create or replace function opaque_charges(since timestamptz, until timestamptz, only_seat text default null)
returns setof charge
language sql stable parallel safe
begin atomic
    with calls as (select * from charges(since, until, only_seat))
    select * from calls;
end;
