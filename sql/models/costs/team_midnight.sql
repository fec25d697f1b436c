-- When the team's day that holds this moment began, or the day so many days later.
create or replace function team_midnight(moment timestamptz, days_later integer default 0) returns timestamptz
language sql stable parallel safe
begin atomic
    -- Where the clocks go back to midnight, Postgres begins the day at the second one.
    select (day - (moment < day::timestamp at time zone zone)::integer + days_later)::timestamp at time zone zone
    from team_zone() as zone
    cross join lateral cast(moment at time zone zone as date) as day;
end;
