-- A row if this login is in the role that pushes. From Postgres 16 on the hub is in it too, as its administrator.
select
from pg_auth_members
join pg_roles as login on login.oid = member
join pg_roles as pushers on pushers.oid = roleid
where login.rolname = %(name)s and pushers.rolname = %(role)s and not admin_option and login.rolname <> session_user
