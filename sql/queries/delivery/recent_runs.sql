select
    started_at,
    seconds,
    exit_status,
    note,
    case
        when exit_status = 0 then 'done'
        when exit_status = 3 then 'outstanding'
        when exit_status is not null then 'failed'
        when backend_pid in (select pid from pg_stat_activity where pid <> pg_backend_pid()) then 'running'
        else 'killed'
    end as state
from run
order by id desc
limit 5
