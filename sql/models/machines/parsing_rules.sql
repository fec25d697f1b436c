-- One row: what parsing needs from the hub's settings. A laptop's login may not read the others, since they name
-- folders. `rereadings` counts the times that the hub has asked for every file to be read again.
create or replace view parsing_rules as
select
    max(value) filter (where name = 'timezone') as zone,
    coalesce(max(value) filter (where name = 'rereadings'), '0')::integer as rereadings
from setting;
