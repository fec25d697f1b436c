-- One row per machine that the current login pushes for. What waits in the inbox is newer than what was admitted.
create or replace view own_machine with (security_barrier) as
select
    coalesce(admitted.machine, sent.machine) as machine,
    admitted.machine is not null as is_admitted,
    coalesce(sent.folders, admitted.folders) as folders,
    admitted.synced_at
from (select machine, folders, synced_at from machine where login = session_user) as admitted
full join (
    select distinct on (machine) machine, attempt -> 'folders' as folders
    from inbox_attempt
    where pushed_by = session_user
    order by machine, id desc
) as sent on sent.machine = admitted.machine;
