-- A machine's coverage is the time from seen_from to synced_at, less its lost spans.
alter table machine
    -- Null until its first sync has been derived, and 1970 where no clean-up took anything before that.
    add seen_from timestamptz,
    -- The last stretch of over an hour between two complete syncs. A later sync that is dated inside this stretch
    -- shows that the sync at its end had a wrong clock.
    add last_leap tstzrange,
    -- The time whose work may lie in files that cannot be read.
    add unreadable_from timestamptz,
    add unreadable_to timestamptz,
    -- What each of its folders held when it was last listed: FolderState in etl/attempt.py.
    add folders jsonb not null default '[]',
    -- How the hub reads it, so that it can go on when the settings no longer say: Origin in etl/machines.py.
    add origin jsonb,
    -- The one login that may push for it.
    add login text;

-- An earlier release kept no record of a first sync, so the weeks that it called complete stay so.
update machine set seen_from = 'epoch' where synced_at is not null;

-- Time whose transcripts a clean-up may have deleted before any sync read them.
create table lost_span (
    machine text not null references machine on update cascade on delete cascade,
    folder text not null,
    starts_at timestamptz not null,
    ends_at timestamptz not null,
    primary key (machine, folder, starts_at),
    constraint lost_span_is_not_empty check (starts_at < ends_at)
);

-- The inbox. A laptop's login can add rows here and nowhere else, and can neither read, change nor lock them.
-- It has no right to set pushed_by. The hub admits the rows under its own rules: see etl/admission.py.

create table inbox_claim (machine text not null, renamed_from text);
create table inbox_attempt (machine text not null, attempt jsonb not null);
create table inbox_private_folder (machine text not null, folder text not null);
create table inbox_transcript_file (like transcript_file including defaults including constraints);
create table inbox_pending (like pending including defaults);
alter table inbox_pending drop id;
create table inbox_context_fact (like context_fact including defaults including constraints);
alter table inbox_context_fact drop loaded_at;
create table inbox_sighting (like sighting including defaults including constraints);
create table inbox_event (like event including defaults including constraints);
create table inbox_step_mark (like step_mark including defaults including constraints);
create table inbox_work_event (like work_event including defaults including constraints);
create table inbox_agent_report (like agent_report including defaults including constraints);
create table inbox_meter_sighting (like meter_sighting including defaults including constraints);

-- Every inbox table takes only values that the parsers can give, so no sum overflows, no name holds an escape code,
-- and no three names together pass the 2,704 bytes that an index's key may have.
do $$
declare
    inbox record;
begin
    for inbox in
        select
            table_name,
            string_agg(
                format(
                    case
                        when column_name in ('context_key', 'step_key', 'stamp', 'fingerprint', 'state') then null
                        when column_name in ('path', 'intake', 'extra_calls') then null
                        when column_name = 'machine' then 'octet_length(%1$I) <= 600 and %1$I ~ ''^[^[:cntrl:]]+$'''
                        when column_name = 'identity' then 'octet_length(%1$I) <= 2000'
                        when column_name = 'actions' then '%1$I !~ ''[\x01-\x1f\x7f-\x9f]'''
                        when data_type = 'text' then 'octet_length(%1$I) <= 1000 and %1$I !~ ''[\x01-\x1f\x7f-\x9f]'''
                        when data_type in ('smallint', 'integer', 'bigint') then '%1$I between 0 and 1e14::bigint'
                        when data_type = 'double precision' then '%1$I between 0 and 1e6'
                        when data_type like 'timestamp%' then '%1$I between ''1970-01-01Z'' and ''2101-01-01Z'''
                    end,
                    column_name
                ),
                ' and '
            ) as rule
        from information_schema.columns
        where table_schema = 'seatmeter' and starts_with(table_name, 'inbox_')
        group by table_name
    loop
        execute format(
            'alter table %I
                add id bigint generated always as identity,
                add pushed_by text not null default session_user,
                add constraint %I check (%s)',
            inbox.table_name, inbox.table_name || '_is_sane', inbox.rule
        );
    end loop;
end
$$;

alter table inbox_sighting
    add constraint inbox_sighting_counts check (
        at > '2020-01-01Z'
        and remoteness < 100
        and cache_write_1h_tokens <= cache_write_tokens
        and greatest(prompt_tokens, input_tokens::bigint + cache_read_tokens + cache_write_tokens) + output_tokens
            <= 2147483647
    ),
    add constraint inbox_sighting_intake check (
        intake ~ '^(-?\d{1,9}\t(boot|summary|prompt|skill|tool_result|other)(\t[^\x01-\x1f\x7f-\x9f]*){2}(\n|$))*$'
    ),
    -- Derive copies a further call's keys into a row of the step table, so another key could change its context.
    add constraint inbox_sighting_extra_calls check (
        extra_calls = '' or (
            extra_calls ~ '^\[\{.*\}\]$' and not jsonb_path_exists(
                extra_calls::jsonb,
                'strict $[*].keyvalue() ? (!(
                    (@.key == "model" && @.value.type() == "string" && !(@.value like_regex "[[:cntrl:]]|.{201}.{200}"))
                    || (@.key == "part" && @.value.type() == "number" && @.value >= 1 && @.value <= 100000)
                    || (@.key like_regex "^(output|prompt|input|cache_read|cache_write|cache_write_1h)_tokens$"
                        && @.value.type() == "number" && @.value >= 0 && @.value <= 500000000)
                ))'
            )
        )
    );
alter table inbox_context_fact
    add constraint inbox_context_fact_value check (kind <> 'claimed_cost' or value ~ '^\d{1,10}(\.\d{1,10})?$');
alter table inbox_transcript_file
    add constraint inbox_transcript_file_drift_has_a_span check (drift is null or drift_from <= drift_to);

create index inbox_transcript_file_by_path on inbox_transcript_file (machine, path);

-- Postgres compiles a query that it expects to be dear, and for our views that takes far longer than running them.
-- So in a database that is ours alone, people who read the views get JIT off, unless its owner has chosen otherwise.
do $$
begin
    if exists (select from pg_database where datname = current_database() and pg_has_role(datdba, 'usage'))
        and not exists (
            select from pg_tables where schemaname not in ('seatmeter', 'pg_catalog', 'information_schema')
        )
        and not exists (
            select from pg_db_role_setting
            join pg_database on pg_database.oid = setdatabase
            cross join unnest(setconfig) as chosen
            where datname = current_database() and setrole = 0 and starts_with(chosen, 'jit')
        )
    then
        execute format('alter database %I set jit = off', current_database());
    end if;
end
$$;
