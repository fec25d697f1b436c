-- One row per pair of machines, where one stores the folder of a session that the other keeps private.
select distinct mark.machine as private_on, named.machine as named_on
from context_fact as mark
join context_fact as named using (session_id, context_key)
where mark.kind = 'private' and mark.machine = any(%s) and named.kind = 'cwd' and named.value <> ''
    and not exists (
        select from context_fact
        where (session_id, machine, kind) = (mark.session_id, mark.machine, 'cwd') and value <> ''
    )
order by private_on, named_on
