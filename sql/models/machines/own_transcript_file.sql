-- The read positions of the current login's machines. The latest in the inbox counts, or else the admitted one.
create or replace view own_transcript_file with (security_barrier) as
select distinct on (machine, path) *
from (
    select id, {{ tables.transcript_file.c | names }}
    from inbox_transcript_file
    where pushed_by = session_user

    union all

    select 0 as id, {{ tables.transcript_file.c | names }}
    from transcript_file
    where machine = any(array(select machine from machine where login = session_user))
) as positions
order by machine, path, id desc;
