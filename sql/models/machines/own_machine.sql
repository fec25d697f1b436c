-- One row per machine that the current login pushes for. What waits in the inbox is newer than what was admitted.
create or replace view own_machine with (security_barrier) as
select
    coalesce(admitted.machine, sent.machine) as machine,
    admitted.login is not null as is_admitted,
    coalesce(sent.folders, admitted.folders) as folders,
    admitted.synced_at,
    coalesce(admitted.temporary, false) as temporary
from (
    select machine, login, folders, synced_at, temporary
    from machine
    -- A runner has no name of its own, so it is told of a temporary machine that waits under its login's name.
    where login = session_user or (login is null and temporary and pushes and machine = session_user)
) as admitted
full join (
    select distinct on (machine) machine, attempt -> 'folders' as folders
    from inbox_attempt
    where pushed_by = session_user
    order by machine, id desc
) as sent on sent.machine = admitted.machine;
