-- One row per machine, for `status`. The silent ones are given by the rule in unseen.sql.
select
    m.machine,
    case
        when m.retired then 'retired'
        when m.error is not null then 'failing'
        when m.temporary then 'temporary'
        when m.machine = any(%(silent)s::text[]) then 'stale'
        else 'ok'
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
left join (select machine, max(ended_at) as last_step_at from context group by machine) as latest using (machine)
left join (
    select machine, sum(skipped_lines)::bigint as skipped_lines from damaged_file group by machine
) as damaged using (machine)
order by m.retired, m.machine
