-- One row per seat and limit, with the hours that the seat was stopped. A stop lasts until the limit resets, or until
-- the seat takes a step again. With no reset known, a stop that no step follows has no length that we could give.
create or replace function hours_lost(of_account text, machines text[], since timestamptz, until timestamptz)
returns table (seat text, limit_key text, hours float8)
language sql stable parallel safe
begin atomic
    -- A seat can retry every few seconds, so one hit stands for each quarter of an hour.
    with hit as (
        select c.seat, c.machine, limit_key(limit_type, limit_name) as limit_key, min(at) as at, max(resets_at) as resets_at
        from sightings_of(of_account, machines, since, until)
        join context as c using (context_key)
        where source = 'limit_hit' and limit_type <> 'throttled' and at < until
        group by 1, 2, 3, date_bin('15 minutes', at, timestamptz '2001-01-01 00:00Z')
    ),

    stop as (
        select seat, limit_key, at, least(resets_at, resumed.resumed_at) as ends_at
        from hit
        cross join lateral (
            select min(s.at) as resumed_at
            from context as c
            -- A response that was under way in another session still arrives, so the first minute does not count.
            cross join lateral (
                select min(at) as at from step where context_key = c.context_key and at > hit.at + interval '1 minute'
            ) as s
            where c.machine = hit.machine and c.seat = hit.seat and c.ended_at > hit.at and c.started_at < until
        ) as resumed
    ),

    merged as (
        select seat, limit_key, unnest(range_agg(tstzrange(at, least(ends_at, until)))) as stopped
        from stop
        where ends_at > at
        group by seat, limit_key
    )

    select seat, limit_key, extract(epoch from sum(upper(stopped) - lower(stopped)))::float8 / 3600 as hours
    from merged
    group by seat, limit_key
    order by hours desc, seat, limit_key;
end;
