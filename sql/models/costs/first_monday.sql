-- The Monday of the first week that has a step.
create or replace function first_monday() returns date
language sql stable parallel safe
return date_trunc('week', (select min(at) from step) at time zone team_zone())::date;
