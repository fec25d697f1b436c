-- The last weekly reading up to `moment` that carried a reset time, however old it is. Else the first one since.
create or replace function nearest_reset(of_account text, machines text[], moment timestamptz, until timestamptz)
returns table (at timestamptz, percent float8, source text, resets_at timestamptz)
language sql stable parallel safe
begin atomic
    -- Left unmaterialized, each half below stops at the first row that a machine's index gives it.
    with carried as not materialized (
        select machine, at, least(used_percent, 100) as percent, source, resets_at
        from account_sighting
        where account = of_account and limit_type = 'seven_day' and limit_name = ''
            and resets_at > at and resets_at < at + interval '7 days'
    )

    select at, percent, source, resets_at
    from unnest(machines) as own (name)
    cross join lateral (
        (select * from carried where machine = own.name and at <= moment order by at desc limit 1)
        union all
        (select * from carried where machine = own.name and at > moment and at <= until order by at limit 1)
    ) as either
    order by at > moment, greatest(at - moment, moment - at)
    limit 1;
end;
