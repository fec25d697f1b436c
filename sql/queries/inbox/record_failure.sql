-- Marks a login's machines as failing. The failure of a login that has none is kept under the login.
with marked as (
    update machine set error = %(error)s, attempted_at = %(at)s where login = %(login)s returning machine
)

insert into failed_push (login, error, failed_at)
select %(login)s, %(error)s, %(at)s
where not exists (select from marked)
on conflict (login) do update set error = excluded.error, failed_at = excluded.failed_at
