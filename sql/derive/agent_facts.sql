-- One row: what parents and sidecars said about an agent. Old agent ids are short enough to repeat,
-- so what the agent's own session said comes first.
create or replace function agent_facts(agent text, main_key bigint)
returns table (
    agent_type text, teammate text, team text, parent_key bigint, reported_at timestamptz,
    tokens bigint, duration_ms bigint, reported boolean
)
language sql stable
begin atomic
    select
        (array_agg(
            coalesce(r.agent_type, call.agent_type)
            order by r.context_key <> main_key, r.source <> 'sidecar', r.agent_type, call.agent_type
        ) filter (where coalesce(r.agent_type, call.agent_type) is not null))[1] as agent_type,
        min(r.teammate) as teammate,
        min(r.team) as team,
        (array_agg(r.context_key order by r.context_key <> main_key, r.at, r.context_key)
            filter (where r.source <> 'sidecar'))[1] as parent_key,
        min(r.at) as reported_at,
        max(r.tokens) as tokens,
        max(r.duration_ms) as duration_ms,
        count(*) > 0 as reported
    from agent_report as r
    left join lateral (
        select min(agent_type) as agent_type from agent_report where source = 'call' and call_id = r.call_id
    ) as call on true
    where r.agent_id = agent;
end;
