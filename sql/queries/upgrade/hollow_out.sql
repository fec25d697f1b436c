-- One row per view and function of ours, with a command that empties it but keeps its name, columns and grants.
-- An empty one uses no table and no other model. Functions come first, as one may return the rows of a view.
select
    p.proname as name,
    'function' as kind,
    p.oid::regprocedure::text as identity,
    format(
        'create or replace function %%I(%%s) returns %%s language plpgsql as %%L',
        p.proname, pg_get_function_arguments(p.oid), pg_get_function_result(p.oid),
        'begin raise ''Seatmeter is being upgraded''; end'
    ) as command
from pg_proc as p
where p.pronamespace = to_regnamespace('seatmeter') and p.proname = any(%(names)s)

union all

select
    v.relname as name,
    'view' as kind,
    v.oid::regclass::text as identity,
    format(
        'create or replace view %%I as select %%s where false',
        v.relname,
        string_agg(
            concat(
                'null::', format_type(a.atttypid, a.atttypmod),
                ' collate ' || nullif(a.attcollation, 0)::regcollation,
                ' as ', quote_ident(a.attname)
            ),
            ', ' order by a.attnum
        )
    ) as command
from pg_class as v
join pg_attribute as a on a.attrelid = v.oid
where v.relnamespace = to_regnamespace('seatmeter') and v.relkind = 'v' and v.relname = any(%(names)s)
group by v.oid, v.relname

order by kind;
