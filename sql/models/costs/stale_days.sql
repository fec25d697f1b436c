-- One row per run of whole days that a stale span touches.
create or replace view stale_days as
select lower(days) as since, upper(days) as until
from unnest((
    select range_agg(tstzrange(team_midnight(lower(span)), team_midnight(upper(span), 1)))
    from unnest((select range_agg(tstzrange(starts_at, ends_at, '[]')) from stale_span)) as span
)) as days;
