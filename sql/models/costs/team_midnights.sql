-- When each day begins in the team's zone, from `first_day` to the day of the last step.
create or replace function team_midnights(first_day date) returns timestamptz[]
language sql stable parallel safe
return array(
    select day at time zone zone
    from team_zone() as zone
    cross join lateral generate_series(
        first_day::timestamp, (select max(at) from step) at time zone zone, interval '1 day'
    ) as day
);
