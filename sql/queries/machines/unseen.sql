-- One row per machine and stretch of time that was not seen and overlaps the period.
select
    machine,
    'silent' as cause,
    synced_at as starts_at,
    null::timestamptz as ends_at,
    -- The message is that of why_missing() in etl/survey.py.
    starts_with(error, 'the transcripts in ') as has_vanished,
    null::bigint as files
from machine
where not retired and (synced_at is null or synced_at < %(synced_by)s or (%(is_running)s and error is not null))

union all

select machine, 'unreadable' as cause, unreadable_from as starts_at, unreadable_to as ends_at, null, null
from machine
where not retired and unreadable_from < %(until)s and unreadable_to >= %(since)s

union all

select machine, 'drift' as cause, min(drift_from) as starts_at, max(drift_to) as ends_at, null, count(*) as files
from transcript_file
where drift is not null and drift_from < %(until)s and drift_to >= %(since)s
group by machine

union all

select machine, 'cleaned_up' as cause, min(starts_at) as starts_at, max(ends_at) as ends_at, null, null
from lost_span
where starts_at < %(until)s and ends_at > %(since)s
group by machine

union all

select machine, 'before_first_sync' as cause, null as starts_at, seen_from as ends_at, null, null
from machine
where not retired and seen_from > %(since)s

order by machine, cause
