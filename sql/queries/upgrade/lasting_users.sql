-- What uses one of our views or functions, other than the temporary objects of some session.
with ours as (
    select 'pg_class'::regclass as classid, oid from pg_class where oid = to_regclass(%(view)s)
    union all
    select 'pg_type'::regclass, unnest(array[oid, typarray]) from pg_type where typrelid = to_regclass(%(view)s)
    union all
    select 'pg_proc'::regclass, oid
    from pg_proc
    where pronamespace = 'seatmeter'::regnamespace and %(function)s in (oid::regprocedure::text, proname::text)
)

select theirs.identity
from ours
join pg_depend as d on (d.refclassid, d.refobjid) = (ours.classid, ours.oid) and d.deptype = 'n'
-- A view uses things through its rule, and the rule has no schema.
left join pg_rewrite as rule on (d.classid, d.objid) = ('pg_rewrite'::regclass, rule.oid)
cross join pg_identify_object(
    case when rule.oid is null then d.classid else 'pg_class'::regclass end, coalesce(rule.ev_class, d.objid), 0
) as theirs
where coalesce(theirs.schema, '') !~ '^pg_temp'
    and (rule.ev_class = to_regclass(%(view)s)) is not true
