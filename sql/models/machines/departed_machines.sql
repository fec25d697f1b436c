-- One row per machine that is no longer expected to report, and why. One that pushes again is expected again.
create or replace function departed_machines(now timestamptz) returns table (machine text, departure text)
language sql stable
begin atomic
    select m.machine, found.departure
    from machine as m
    cross join lateral (
        select case
            when m.retired then 'retired'
            when not m.pushes or m.temporary then null
            -- Each laptop has a login of its own, so a new machine on that login has taken its place.
            when exists (
                select from machine as later
                where later.login = m.login and not later.temporary
                    and later.first_synced_at > greatest(m.synced_at, m.attempted_at)
            ) then 'replaced'
            when greatest(m.synced_at, m.attempted_at) < now - interval '60 days' then 'gone'
        end as departure
    ) as found
    where found.departure is not null;
end;
