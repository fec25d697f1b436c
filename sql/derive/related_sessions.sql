-- One row per session whose labels can follow from a change to these contexts, agents and sessions.
create or replace function related_sessions(keys bigint[], agents text[], sessions text[])
returns table (session_id text)
language sql stable
begin atomic
    select session_id from context where context_key = any(keys)
    union
    select session_id from context where agent_id = any(agents)
    union
    select session_id from context where forked_from = any(sessions);
end;
