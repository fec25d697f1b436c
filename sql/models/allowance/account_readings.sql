-- One row per reading of an account's main meters, in order: those of a week or longer that count every model.
-- A session that repeats itself gives only the first. A typed reading is of the weekly meter, and can be stored under
-- any of `typed_names`, where '' stands for no name.
create or replace function account_readings(
    of_account text, machines text[], typed_names text[], since timestamptz, until timestamptz
)
returns table (
    at timestamptz, percent float8, source text, resets_at timestamptz, session bigint, session_started_at timestamptz,
    length interval
)
language sql stable parallel safe
begin atomic
    with seen as (
        select
            at, least(used_percent, 100) as percent, source, resets_at, context_key, session_started_at,
            meter_length(limit_type) as length, null::bigint as id
        from sightings_of(of_account, machines, since, until)
        where limit_name = '' and limit_type <> 'five_hour' and meter_length(limit_type) >= interval '168 hours'
        union all
        select at, used_percent, 'typed', null, null, null, interval '168 hours', id
        from typed_reading
        where at between since and until and coalesce(account, '') = any(typed_names)
    ),

    reading as (
        select
            *,
            percent = lag(percent) over in_session
                and abs(extract(epoch from resets_at - lag(resets_at) over in_session)) < 3600 as is_repeat
        from seen
        window in_session as (partition by context_key, source, length order by at, percent)
    )

    select at, percent, source, resets_at, context_key as session, session_started_at, length
    from reading
    where is_repeat is not true
    order by at, id, percent, context_key, resets_at;
end;
