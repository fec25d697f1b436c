-- The other process that holds or asks for a lock, if there is one. Only our own login and the hub's count,
-- so no laptop can keep a lock from anyone else. A process is idle when all its connections wait for it.
select
    holder.application_name as process,
    min(
        case
            when own.wait_event_type = 'Client' then extract(epoch from clock_timestamp() - own.state_change)
            else 0
        end
    )::float8 as idle_seconds,
    array_agg(own.pid) filter (where own.usename = session_user and own.pid <> pg_backend_pid()) as pids_to_end
from pg_locks as l
join pg_stat_get_activity(null) as holder on holder.pid = l.pid and holder.datid = l.database
join pg_stat_activity as own on (own.application_name, own.datid) = (holder.application_name, holder.datid)
where l.locktype = 'advisory'
    and l.classid = %(subject)s::oid
    and l.pid <> pg_backend_pid()
    and own.datname = current_database()
    and own.usesysid = holder.usesysid
    and (
        own.usename = session_user
        or pg_has_role(holder.usesysid, (select nspowner from pg_namespace where nspname = 'seatmeter'), 'usage')
    )
group by holder.application_name
order by idle_seconds desc
limit 1
