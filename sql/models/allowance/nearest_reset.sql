-- The last reading up to `moment` that carried a reset time, however old it is. Else the first one since.
create or replace function nearest_reset(of_account text, moment timestamptz, until timestamptz)
returns table (at timestamptz, percent float8, source text, resets_at timestamptz)
language sql stable parallel safe
begin atomic
    -- Left unmaterialized, each half below stops at the first row that the index on time gives it.
    with carried as not materialized (
        select at, used_percent as percent, source, resets_at
        from meter_reading
        where account = of_account and resets_at > at and resets_at < at + interval '7 days'
    )

    select at, percent, source, resets_at
    from (
        (select * from carried where at <= moment order by at desc limit 1)
        union all
        (select * from carried where at > moment and at <= until order by at limit 1)
    ) as either
    order by at
    limit 1;
end;
