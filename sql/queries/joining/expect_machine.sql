-- Keeps the name for the login of the same name. The hub's settings may have listed the machine already.
insert into machine as m (machine, pushes, login, temporary)
values (%(name)s, true, %(name)s, %(temporary)s)
on conflict (machine) do update set
    login = excluded.login,
    retired = false,
    temporary = m.temporary or excluded.temporary
