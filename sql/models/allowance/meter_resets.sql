-- One row per machine, login and reset time that a runtime's main meter named there. Times within five minutes count
-- as one. A meter at 0% is left out, since its reset moves with the clock. As in logins_seen, this jumps through an index.
create or replace function meter_resets(of_runtime text)
returns table (machine text, login text, resets_at timestamptz)
language sql stable parallel safe
begin atomic
    with recursive reading as not materialized (
        select machine, login, resets_at
        from meter_sighting
        where runtime = of_runtime and limit_type in ('seven_day', 'thirty_day') and limit_name = ''
            and used_percent > 0 and resets_at is not null
    ),

    reset as (
        (select * from reading order by machine, login, resets_at limit 1)
        union all
        select following.*
        from reset as previous
        cross join lateral (
            select *
            from reading
            where (machine, login, resets_at) > (previous.machine, previous.login, previous.resets_at + interval '5 minutes')
            order by machine, login, resets_at
            limit 1
        ) as following
    )

    select machine, login, resets_at
    from reset;
end;
