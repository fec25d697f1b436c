-- Deletes the rows of these contexts that a newer parser has written again, with the same values in `columns`.
create or replace function drop_older_twins(evidence regclass, keys bigint[], variadic columns text[]) returns void
language plpgsql
as $$
begin
    execute format(
        'delete from %1$s where ctid = any(array(
            select ctid from (
                select ctid, parser_version < max(parser_version) over (partition by context_key, %2$s) as is_older
                from %1$s
                where context_key = any($1)
            ) as compared
            where is_older
        ))',
        evidence,
        array_to_string(columns, ', ')
    ) using keys;
end;
$$;
