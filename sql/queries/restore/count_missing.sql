-- How much of the history in the other_ tables this database lacks.
select
    (
        select count(distinct step_key) from other_sighting as other
        where not exists (select from sighting where step_key = other.step_key)
    ) as steps,
    (
        select count(*) from (select at, text, seat from other_change except select at, text, seat from change) as new
    ) as changes,
    (
        select count(*)
        from (
            select account, at, used_percent from other_typed_reading
            except
            select account, at, used_percent from typed_reading
        ) as new
    ) as readings
