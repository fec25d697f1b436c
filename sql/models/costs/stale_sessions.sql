-- One row per main context that has the client's own count of its cost, where the steps of its session, or of the
-- session that it was forked from, have changed.
create or replace view stale_sessions as
select main.context_key, main.session_id, main.forked_from
from (select distinct session_id from stale_context) as changed
cross join lateral (
    select * from context where session_id = changed.session_id
    union all
    select * from context where forked_from = changed.session_id
) as main
where main.agent_id is null and main.claimed_cost_usd is not null;
