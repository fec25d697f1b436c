-- One row per session, day and branch for which the client counted more than the logged calls explain.
create or replace view unlogged_by_client as
select u.at, c.seat, c.machine, c.runtime, coalesce(r.repository, 'unknown') as repository, u.branch, u.unlogged_usd
from unlogged_share as u
left join context as c using (context_key)
left join lateral repository_at(c.machine, c.project, c.remote, '') as r on true;
