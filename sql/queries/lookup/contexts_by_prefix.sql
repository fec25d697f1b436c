-- The contexts whose id starts like SESSION or SESSION/AGENT, and the subagents whose own id starts like the prefix.
select context_key, context
from context
where starts_with(agent_id, %(prefix)s) or (
    starts_with(session_id, %(session)s)
    and coalesce(starts_with(agent_id, %(agent)s), true)
    and (agent_id is null) = (%(agent)s = '')
);
