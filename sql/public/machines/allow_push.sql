-- Lets a role push transcripts. It can add rows to the inbox, and read back only where its own machines stand.
create or replace function allow_push(pusher regrole) returns void
language plpgsql set search_path = seatmeter as $$
declare
    inbox record;
begin
    execute format(
        $grants$
        revoke all on all tables in schema seatmeter from %1$s;
        grant connect on database %2$I to %1$s;
        grant usage on schema seatmeter to %1$s;
        grant select on alembic_version, action_kind, parsing_rules to %1$s;
        grant select on own_machine, own_transcript_file, own_project to %1$s;
        $grants$,
        pusher,
        current_database()
    );
    for inbox in
        select attrelid::regclass as name, string_agg(quote_ident(attname), ', ') as columns
        from pg_attribute
        join pg_class on pg_class.oid = attrelid
        where relnamespace = 'seatmeter'::regnamespace and relkind = 'r' and starts_with(relname, 'inbox_')
            and attnum > 0 and not attisdropped and attname not in ('id', 'pushed_by')
        group by attrelid
    loop
        execute format('grant insert (%s) on %s to %s', inbox.columns, inbox.name, pusher);
    end loop;
    insert into setting values ('push_role:' || pusher, pusher::text) on conflict (name) do nothing;
end
$$;

-- This file runs again after every upgrade and restore, either of which can lose grants.
-- Naming the views puts it after their own definitions.
select from parsing_rules cross join own_machine cross join own_transcript_file cross join own_project limit 0;
select allow_push(to_regrole(value))
from setting
where case when starts_with(name, 'push_role:') then to_regrole(value) is not null end;
