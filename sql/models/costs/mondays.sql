-- Each Monday from the first step to the last, on the team's wall clock. The planner takes a bare generate_series for
-- 1,000 rows, and Postgres then spends seconds compiling the weekly views. `set` keeps this from being inlined.
create or replace function mondays() returns setof timestamp
language sql stable parallel safe rows 1 set jit = off
begin atomic
    select generate_series(
        first_monday()::timestamp, (select max(at) from step) at time zone team_zone(), interval '7 days'
    );
end;
