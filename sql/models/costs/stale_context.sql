-- One row per context and stale span that it overlaps.
create or replace view stale_context as
select c.context_key, c.session_id
from unnest((select range_agg(tstzrange(starts_at, ends_at, '[]')) from stale_span)) as span
-- `offset 0` keeps this a search of the index. The planner cannot know how few the spans are, and would read all history.
cross join lateral (
    select context_key, session_id from context where ended_at >= lower(span) and started_at <= upper(span) offset 0
) as c;
