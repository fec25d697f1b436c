-- One row per time that a machine was stopped by a limit, however many sessions or copies report it.
-- `limit_name` is the model that has a limit of its own, or ''.
create or replace view limit_hit as
select distinct
    at,
    machine collate "default" as machine,
    limit_type collate "default" as limit_type,
    resets_at,
    account,
    limit_name
from account_sighting
where source = 'limit_hit';
