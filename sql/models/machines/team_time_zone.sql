-- One row: the team's time zone, which parsing needs. A laptop's login may not read the other settings,
-- since they name folders.
create or replace view team_time_zone as
select value as zone from setting where name = 'timezone';
