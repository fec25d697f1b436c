-- One row per session, day and branch for which the client counted more than the logged calls explain.
create or replace view unlogged_by_client as
select u.at, c.seat, c.machine, c.runtime, c.repository, u.branch, u.unlogged_usd
from unlogged_share as u
left join placed_context as c using (context_key);
