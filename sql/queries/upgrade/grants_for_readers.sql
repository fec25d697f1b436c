-- Our functions run with their caller's rights. So a role that may read the steps, such as Grafana's, needs to
-- read the tables and models that this upgrade made for those functions. One row per grant.
select distinct format(
    'grant select on %%s to %%s',
    used.oid::regclass,
    case when reader.grantee = 0 then 'public' else reader.grantee::regrole::text end
) as command
from pg_class as used
join pg_depend as d on (d.classid, d.refclassid, d.refobjid) = ('pg_proc'::regclass, 'pg_class'::regclass, used.oid)
cross join aclexplode((select relacl from pg_class where oid = 'step'::regclass)) as reader
where used.relnamespace = 'seatmeter'::regnamespace
    and used.oid <> all(%(existing)s::oid[])
    and reader.privilege_type = 'SELECT';
