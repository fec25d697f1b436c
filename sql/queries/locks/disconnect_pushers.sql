-- An upgrade or a restore needs every table to itself. A laptop's open transaction would hold it up, and its temporary
-- view would keep a column from being changed. This ends those sessions, where our role has the right to. The laptop
-- sends the same rows again at its next sync.
select pg_terminate_backend(a.pid, 5000)
from pg_stat_activity as a
join pg_roles as r on r.oid = a.usesysid
join pg_namespace as ours on ours.nspname = 'seatmeter'
where a.datname = current_database()
    and not pg_has_role(r.oid, ours.nspowner, 'usage')
    and pg_has_role(ours.nspowner, 'usage')
    and (pg_has_role('pg_signal_backend', 'usage') or pg_has_role(r.oid, 'usage'))
    and exists (
        select from pg_class
        where relnamespace = ours.oid and relname in ('inbox_claim', 'sighting') and relkind = 'r'
            and has_any_column_privilege(r.oid, oid, 'insert')
    )
    and (
        exists (
            select from pg_locks join pg_class on pg_class.oid = relation where pid = a.pid and relnamespace = ours.oid
        )
        or exists (select from pg_class where relowner = r.oid and relpersistence = 't')
    )
