-- The team's time zone. Call it in a sub-select, so that it runs once and not for each row.
create or replace function team_zone() returns text
language sql stable parallel safe
return (select value from setting where name = 'timezone');
