-- One row per reading of an account's weekly meter, in order. A session that repeats itself gives only the first.
-- A typed reading can be stored under any of `typed_names`, where '' stands for no name.
create or replace function account_readings(of_account text, typed_names text[], since timestamptz, until timestamptz)
returns table (
    at timestamptz, percent float8, source text, resets_at timestamptz, session bigint, session_started_at timestamptz
)
language sql stable parallel safe
begin atomic
    with reading as (
        select
            *,
            used_percent = lag(used_percent) over in_session
                and abs(extract(epoch from resets_at - lag(resets_at) over in_session)) < 3600 as is_repeat
        from meter_reading
        where at between since and until
            and case when source = 'typed' then coalesce(account, '') = any(typed_names) else account = of_account end
        window in_session as (partition by context_key, source order by at, used_percent)
    )

    select
        at,
        used_percent as percent,
        source,
        resets_at,
        context_key as session,
        session_started_at
    from reading
    where is_repeat is not true
    order by at, id, used_percent, context_key, resets_at;
end;
