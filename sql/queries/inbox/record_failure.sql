-- Marks a login's machines as failing. The failure of a login that has none is kept under the login.
with marked as (
    update machine set error = %(error)s, attempted_at = %(at)s where login = %(login)s returning machine, temporary
),

-- A laptop sends its work at a later sync. A runner's is gone with the runner.
lost as (
    insert into lost_span (machine, folder, starts_at, ends_at)
    select machine, '' as folder, %(at)s - interval '1 second', %(at)s from marked where temporary
    on conflict do nothing
)

insert into failed_push (login, error, failed_at)
select %(login)s, %(error)s, %(at)s
where not exists (select from marked)
on conflict (login) do update set error = excluded.error, failed_at = excluded.failed_at
