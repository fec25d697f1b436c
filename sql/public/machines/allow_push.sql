-- Lets a role load transcripts. It can add evidence, but neither change nor delete any.
create or replace function allow_push(pusher regrole) returns void
language plpgsql set search_path = seatmeter as $$
begin
    execute format(
        $grants$
        grant connect, temporary on database %2$I to %1$s;
        grant usage on schema seatmeter to %1$s;
        grant select on alembic_version, setting, action_kind, machine, damaged_file to %1$s;
        grant select, insert on sighting, event, context_fact, agent_report, meter_sighting, pending to %1$s;
        grant select, insert, update on transcript_file to %1$s;
        grant
            insert (machine, pushes, attempted_at, synced_at, error, unreadable),
            update (pushes, attempted_at, synced_at, error, unreadable)
        on machine to %1$s;
        $grants$,
        pusher,
        current_database()
    );
    insert into setting values ('push_role:' || pusher, pusher::text) on conflict (name) do nothing;
end
$$;

-- This file runs again after every migration and restore, either of which can lose grants.
-- Naming the view puts it after the view's own definition.
select from damaged_file limit 0;
select allow_push(to_regrole(value))
from setting
where case when starts_with(name, 'push_role:') then to_regrole(value) is not null end;
