-- One row per week from the first step to the last, Monday to Monday in the team's zone.
-- Views start from it so that a filter on `week_start` reads only that week's steps.
create or replace view calendar_week as
select
    monday::date as week_start,
    monday at time zone zone as starts_at,
    (monday + interval '7 days') at time zone zone as ends_at,
    (monday - interval '7 days') at time zone zone as previous_starts_at
from team_zone() as zone
cross join mondays() as monday;
