-- One row per session whose labels can follow from a change to these contexts, agents and sessions.
create or replace function related_sessions(keys bigint[], agents text[], sessions text[])
returns table (session_id text)
language sql stable
begin atomic
    select session_id from context where context_key = any(keys)
    union
    select session_id from context where agent_id = any(agents)
    union
    select session_id from context where forked_from = any(sessions)
    union
    select suffixed.session_id
    from context_fact as plain
    join context_fact as suffixed on suffixed.kind = 'openrig_stem' and suffixed.value = plain.value
    where plain.session_id = any(sessions) and plain.kind = 'openrig_title';
end;
