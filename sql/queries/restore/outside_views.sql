-- Views in other schemas that use something of ours. A temporary one is nobody's lasting work, and is dropped.
select distinct theirs.identity
from pg_depend as dependency
join pg_rewrite as rule on (dependency.classid, dependency.objid) = ('pg_rewrite'::regclass, rule.oid)
cross join pg_identify_object('pg_class'::regclass, rule.ev_class, 0) as theirs
cross join pg_identify_object(dependency.refclassid, dependency.refobjid, 0) as ours
where ours.schema = 'seatmeter' and theirs.schema <> 'seatmeter' and theirs.schema !~ '^pg_temp'
order by theirs.identity
