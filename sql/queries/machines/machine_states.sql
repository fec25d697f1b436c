-- One row per machine, for `status`. The silent ones are given by the rule in unseen.sql.
select
    m.machine,
    case
        when departed.departure is not null then departed.departure
        -- Only a temporary machine's next runner can clear its error, and none may come.
        when m.temporary and not (m.pushes and m.error is not null and m.attempted_at > %(now)s - interval '7 days')
            then 'temporary'
        when m.error is not null then 'failing'
        when m.machine = any(%(at_risk)s::text[]) then 'stale'
        when m.machine <> all(%(silent)s::text[]) then 'ok'
        when m.pushes and %(allows_leave)s then 'away'
        else 'stale'
    end as state,
    m.pushes,
    m.synced_at,
    m.attempted_at,
    m.error,
    m.unreadable,
    latest.last_step_at,
    coalesce(damaged.skipped_lines, 0) as skipped_lines,
    array(select jsonb_array_elements(m.folders) ->> 'path') as folders
from machine as m
left join departed_machines(%(now)s) as departed using (machine)
left join (select machine, max(ended_at) as last_step_at from context group by machine) as latest using (machine)
left join (
    select machine, sum(skipped_lines)::bigint as skipped_lines from damaged_file group by machine
) as damaged using (machine)
order by departed.departure is not null, m.machine
