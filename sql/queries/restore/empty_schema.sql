-- Empties the schema but keeps it: the hub may not have the right to make another.
do $$
declare
    command text;
begin
    if to_regnamespace('seatmeter') is null then
        create schema seatmeter;
    end if;
    foreach command in array array(
        select format('drop %s if exists %s cascade', object.type, object.identity)
        from pg_depend, pg_identify_object(classid, objid, 0) as object
        where refclassid = 'pg_namespace'::regclass
            and refobjid = to_regnamespace('seatmeter')
            and deptype = 'n'
        -- A table's own sequence cannot go before it.
        order by object.type <> 'table'
    ) loop
        execute command;
    end loop;
end
$$;
