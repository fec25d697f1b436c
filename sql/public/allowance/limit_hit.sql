-- One row per time that a machine was stopped by a limit, however many sessions or copies report it.
create or replace view limit_hit as
select distinct at, machine, limit_type, resets_at
from meter_sighting
where source = 'limit_hit';
