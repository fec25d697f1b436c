-- One row per agent that was first reported in the period and has left no step.
-- `tokens` is its last call only, so a lower bound; it is null where the parent gave none.
create or replace function unseen_runs(since timestamptz, until timestamptz)
returns table (
    agent_id text, agent_type text, is_teammate boolean, parent_key bigint, seat text, machine text,
    started_at timestamptz, ended_at timestamptz, tokens bigint
)
language sql stable
begin atomic
    select
        named.agent_id,
        coalesce(agent.agent_type, 'unknown') as agent_type,
        agent.teammate is not null as is_teammate,
        agent.parent_key,
        parent.seat,
        parent.machine,
        least(agent.reported_at, named.finished_at - agent.duration_ms * interval '1 millisecond') as started_at,
        coalesce(named.finished_at, agent.reported_at) as ended_at,
        agent.tokens
    from (
        select agent_id, min(at) filter (where tokens is not null) as finished_at from agent_report
        where at >= since and at < until and agent_id is not null
        group by agent_id
    ) as named
    cross join lateral (
        select * from agent_facts(named.agent_id, 0)
        where (select true from context where agent_id = named.agent_id and steps > 0 limit 1) is null
    ) as agent
    cross join lateral (select * from context where context_key = agent.parent_key limit 1) as parent
    where agent.reported_at >= since
        and (
            select true from context as mate
            where mate.teammate = agent.teammate and mate.steps > 0
                and (mate.team = agent.team or mate.session_id = parent.session_id)
            limit 1
        ) is null;
end;
