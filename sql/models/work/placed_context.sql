-- One row per context, with its repository.
create or replace view placed_context as
select
    c.context_key, c.context, c.session_id, c.seat, c.machine, c.runtime, c.project, c.remote,
    c.forked_from, c.started_at, c.ended_at, coalesce(r.repository, 'unknown') as repository
from context as c
left join project_repository as r on (r.machine, r.project, r.remote) = (c.machine, c.project, coalesce(c.remote, ''));
