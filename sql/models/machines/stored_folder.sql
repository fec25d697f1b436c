-- One row per machine and folder whose name is in the evidence, with the branches that were worked on in it.
create or replace view stored_folder as
select
    machine,
    project,
    array(select distinct branch from sighting where context_key = any(context_keys)) as branches
from (
    select machine, value as project, array_agg(context_key) as context_keys
    from context_fact
    where kind in ('cwd', 'folder') and value <> ''
    group by machine, value
) as folder;
