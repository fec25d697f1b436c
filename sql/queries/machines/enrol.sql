-- Follows the hub's settings. A machine that they leave out is still expected, unless it has never reported.
with member as (
    select * from jsonb_to_recordset(%(members)s::jsonb)
        as member (machine text, origin jsonb, account text, login text, retired boolean, temporary boolean)
),

left_out as (
    update machine set
        retired = retired or (
            synced_at is null and (not pushes or attempted_at is null)
            -- One that was invited is expected for as long as its login exists.
            and not exists (select from pg_roles where rolname = machine and rolname = login)
        ),
        -- A machine that the hub read keeps its account, since its history was charged to it.
        account = case when not pushes then account end
    where machine not in (select machine from member) and (synced_at is null or account is not null)
)

insert into machine as m (machine, origin, pushes, account, login, retired, temporary)
select
    machine,
    member.origin,
    member.origin is null as pushes,
    member.account,
    member.login,
    member.retired,
    coalesce(member.temporary, stored.temporary and member.origin is null, false) as temporary
from member
left join machine as stored using (machine)
on conflict (machine) do update set
    origin = excluded.origin,
    pushes = excluded.pushes,
    account = excluded.account,
    login = case when excluded.pushes then coalesce(excluded.login, m.login) end,
    retired = excluded.retired,
    temporary = excluded.temporary
where (m.origin, m.pushes, m.account, m.login, m.retired, m.temporary) is distinct from (
    excluded.origin, excluded.pushes, excluded.account, coalesce(excluded.login, m.login), excluded.retired,
    excluded.temporary
)
