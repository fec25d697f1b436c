-- One row per reading of an account's meters whose window still ran at `moment`, in order. A hit is a reading of 100%.
-- A hit of a model's own limit does not say how long that meter runs, so its `length` is null.
create or replace function running_readings(of_account text, machines text[], moment timestamptz)
returns table (
    at timestamptz, percent float8, source text, resets_at timestamptz, session bigint, session_started_at timestamptz,
    length interval, name text
)
language sql stable parallel safe
begin atomic
    select
        at, least(used_percent, 100) as percent, source, resets_at, context_key as session, session_started_at,
        meter_length(limit_type) as length, limit_name as name
    from sightings_of(of_account, machines, moment - interval '31 days', moment)
    where resets_at > moment and (limit_type = 'model' or meter_length(limit_type) is not null)
    order by at, used_percent, context_key;
end;
