-- One row per machine and stretch of time that was not seen and overlaps the period.
with expected as not materialized (
    -- A machine that has departed is missed only where the periods that are compared hold its work.
    select *
    from machine as m
    left join departed_machines(%(now)s) using (machine)
    where not temporary and (departure is null or exists (
        select
        from context as c
        join step as s using (context_key)
        where c.machine = m.machine and c.ended_at >= %(compared_since)s
            and s.at >= %(compared_since)s and s.at < %(compared_until)s
    ))
),

textless as (
    -- Some clients leave an empty file when a session gets no prompt. On a day with other work we take it for that.
    select machine, drift_from, drift_to
    from transcript_file as f
    where drift in ('wiped', 'empty') and drift_from < %(until)s and drift_to >= %(since)s and (
        drift = 'wiped' or not exists (
            select from context
            where machine = f.machine
                and ended_at > f.drift_to - interval '12 hours' and started_at < f.drift_to + interval '12 hours'
        )
    )
)

select
    machine,
    'silent' as cause,
    synced_at as starts_at,
    null::timestamptz as ends_at,
    coalesce(departure, case when folders @> '[{"is_missing": true}]' then 'vanished' end) as detail,
    null::bigint as files
from expected
where synced_at is null or synced_at < %(synced_by)s or (%(is_running)s and error is not null)

union all

select machine, 'unreadable' as cause, unreadable_from as starts_at, unreadable_to as ends_at, null, null
from expected
where unreadable_from < %(until)s and unreadable_to >= %(since)s

union all

select machine, 'unread_folder' as cause, unread_from as starts_at, unread_to as ends_at, null, null
from expected
where unread_from < %(until)s and unread_to >= %(since)s

union all

select machine, 'drift' as cause, min(drift_from) as starts_at, max(drift_to) as ends_at, null, count(*) as files
from transcript_file
where drift in ('usage', 'steps') and drift_from < %(until)s and drift_to >= %(since)s
group by machine

union all

select machine, 'emptied' as cause, min(drift_from) as starts_at, max(drift_to) as ends_at, null, count(*) as files
from textless
group by machine

union all

select
    machine,
    case when temporary then 'failed_runner' else 'cleaned_up' end as cause,
    min(starts_at) as starts_at,
    max(ends_at) as ends_at,
    null,
    null
from lost_span
join machine using (machine)
where starts_at < %(until)s and ends_at > %(since)s
group by machine, temporary

union all

select machine, 'before_first_sync' as cause, null as starts_at, seen_from as ends_at, null, null
from expected
where seen_from > %(since)s

union all

-- Such a laptop has no name of its own yet, so it goes by its login.
select login as machine, 'failed_push' as cause, null as starts_at, failed_at as ends_at, error as detail, null
from failed_push
where failed_at >= %(since)s and login in (select rolname from pg_roles)

order by machine, cause
