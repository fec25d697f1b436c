-- One row per limit that stopped an account's work, with the number of stops.
-- Every seat and every retry reports the same stop again. So hits count once if they have the same reset,
-- or if they have none and follow each other within an hour.
create or replace function limit_stops(of_account text, machines text[], since timestamptz, until timestamptz)
returns table (limit_key text, stops bigint)
language sql stable parallel safe
begin atomic
    with hit as (
        select
            at,
            date_trunc('hour', resets_at + interval '30 minutes') as reset_hour,
            limit_key(limit_type, limit_name) as limit_key
        from sightings_of(of_account, machines, since, until)
        where source = 'limit_hit' and at < until
    ),

    spaced as (
        select limit_key, reset_hour, at - lag(at) over (partition by limit_key order by at) as pause
        from hit
    )

    select
        limit_key,
        count(distinct reset_hour)
            + count(*) filter (where reset_hour is null and (pause is null or pause > interval '1 hour')) as stops
    from spaced
    group by limit_key
    order by limit_key;
end;
