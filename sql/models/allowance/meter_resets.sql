-- One row per machine and reset time that a runtime's weekly meter named there. Times within five minutes count as one.
-- A meter at 0% is left out, since its reset moves with the clock. As in logins_seen, this jumps through an index.
create or replace function meter_resets(of_runtime text)
returns table (machine text, resets_at timestamptz)
language sql stable parallel safe
begin atomic
    with recursive reading as not materialized (
        select machine, resets_at
        from meter_sighting
        where runtime = of_runtime and limit_type = 'seven_day' and limit_name = '' and used_percent > 0
            and resets_at is not null
    ),

    reset as (
        (select machine, resets_at from reading order by machine, resets_at limit 1)
        union all
        select following.machine, following.resets_at
        from reset as previous
        cross join lateral (
            select machine, resets_at
            from reading
            where (machine, resets_at) > (previous.machine, previous.resets_at + interval '5 minutes')
            order by machine, resets_at
            limit 1
        ) as following
    )

    select machine, resets_at
    from reset;
end;
