-- The time of the work in a machine's folders that no sync reads, such as a second profile. Their names are not kept.
alter table machine
    add unread_from timestamptz,
    add unread_to timestamptz;

-- A file's drift also marks a file with no text in it: see ReadPosition.note_drift in etl/files.py.
alter table transcript_file
    drop constraint transcript_file_drift,
    add constraint transcript_file_drift check (drift in ('usage', 'steps', 'wiped', 'empty', 'output'));
alter table inbox_transcript_file
    drop constraint transcript_file_drift,
    add constraint transcript_file_drift check (drift in ('usage', 'steps', 'wiped', 'empty', 'output'));

-- The latest failure of each login that has tried to push, and has no machine yet.
create table failed_push (
    login text primary key,
    error text not null,
    failed_at timestamptz not null
);

-- A laptop's word that its sync stopped. It holds no message, since one can name a private folder.
create table inbox_failure (
    id bigint generated always as identity,
    pushed_by text not null default session_user,
    received_at timestamptz not null default clock_timestamp(),
    at timestamptz not null,
    cause text not null,
    -- The name that was refused.
    machine text,
    constraint inbox_failure_is_sane check (
        at between '1970-01-01Z' and '2101-01-01Z'
        and cause in ('name', 'format', 'settings', 'other')
        and octet_length(machine) <= 600
        and machine ~ '^[^[:cntrl:]]+$'
    )
);
alter table inbox_attempt add received_at timestamptz not null default clock_timestamp();
