-- One row per main context that has the client's own count of its cost, where the steps of its session, or of the
-- session that it was forked from, have changed.
create or replace view stale_sessions as
with changed as (
    select distinct c.session_id
    from unnest((select range_agg(tstzrange(starts_at, ends_at, '[]')) from stale_span)) as span
    join context as c on c.ended_at >= lower(span) and c.started_at <= upper(span)
)

select main.context_key, main.session_id, main.forked_from
from changed
cross join lateral (
    select * from context where session_id = changed.session_id
    union all
    select * from context where forked_from = changed.session_id
) as main
where main.agent_id is null and main.claimed_cost_usd is not null;
