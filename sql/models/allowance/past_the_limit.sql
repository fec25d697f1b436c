-- The times at which an account's plan paid for nothing. A meter that counts every model was full, up to its reset or
-- to a reading of its next window. Or the workspace had no meter and paid in credits, which it repeats every ten minutes.
create or replace function past_the_limit(of_account text, machines text[], since timestamptz, until timestamptz)
returns tstzmultirange
language sql stable parallel safe
begin atomic
    with seen as materialized (
        select at, limit_type, least(used_percent, 100) as percent, resets_at
        from sightings_of(of_account, machines, since - interval '31 days', until)
        where limit_name = '' and (resets_at > since or limit_type = 'credits_only')
    ),

    filled as (
        select limit_type, min(at) as at, min(resets_at) as resets_at
        from seen
        where percent = 100 and resets_at > at and meter_length(limit_type) is not null
        group by limit_type, date_trunc('hour', resets_at + interval '30 minutes')
    ),

    span as (
        -- The step that filled the meter is logged at about the same moment, and the plan paid for it.
        select at + interval '1 minute' as starts_at, least(resets_at, (
            select min(later.at) - interval '1 minute'
            from seen as later
            where later.limit_type = filled.limit_type and later.at > filled.at and later.percent < 90
        )) as ends_at
        from filled
        union all
        select at - interval '1 minute', at + interval '10 minutes' from seen where limit_type = 'credits_only'
    )

    select coalesce(range_agg(tstzrange(starts_at, ends_at)), '{}') * tstzmultirange(tstzrange(since, until))
    from span
    where starts_at < ends_at;
end;
