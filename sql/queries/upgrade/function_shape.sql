-- The function of this name, if there is one: its parameters, its result, and who may call it.
select
    p.oid,
    pg_get_function_arguments(p.oid) as parameters,
    pg_get_function_result(p.oid) as result,
    coalesce(p.proargnames[:p.pronargs], '{}') as parameter_names,
    coalesce(p.proargnames[p.pronargs + 1:], '{}') as column_names,
    array(
        select case when grantee = 0 then 'public' else grantee::regrole::text end
        from aclexplode(coalesce(p.proacl, acldefault('f', p.proowner)))
    ) as callers
from pg_proc as p
where p.pronamespace = to_regnamespace('seatmeter') and p.proname = %(name)s;
