-- Why a login may not push for a machine, or null if it may. A name belongs to the first login that uses it, unless
-- the hub's settings give it to another. A machine that the hub already knows waits for a login of its own.
create or replace function push_refusal(pusher text, wanted text, renamed_from text) returns text
language sql stable
begin atomic
    select
        case
            when not m.pushes then 'hub'
            when m.login = pusher then null
            when m.login is not null
                or exists (select from pg_roles where rolname = wanted and rolname <> pusher and rolcanlogin)
                or exists (select from machine where login = pusher and machine is distinct from renamed_from)
                then 'login'
        end
    from machine as m
    where m.machine = wanted;
end;
