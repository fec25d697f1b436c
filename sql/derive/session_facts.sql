-- One row per context of a session: what its own lines said about it.
create or replace function session_facts(session text)
returns table (
    context_key bigint, agent_id text, machine text, runtime text, private boolean, cwd text, remote text,
    root_at timestamptz, names text[], openrig text, teammate text, team text, agent_setting text,
    agent_type text, parent_agent_id text, forked_from text, login text, openrig_stem text, warmup boolean, claimed_cost_usd float8
)
language sql stable
begin atomic
    select
        context_key,
        nullif(agent_id, '') as agent_id,
        -- A copy of the files on another machine does not move their cost there.
        (array_agg(machine order by loaded_at, machine))[1] as machine,
        min(runtime) as runtime,
        bool_or(kind = 'private') as private,
        (array_agg(value order by at, value) filter (where kind = 'cwd' and value <> ''))[1] as cwd,
        min(value) filter (where kind = 'repository') as remote,
        min(at) filter (where kind = 'root') as root_at,
        array_agg(value) filter (
            where kind in ('title', 'openrig_title', 'openrig_prompt', 'teammate', 'agent_setting')
        ) as names,
        -- A session that is renamed keeps its first seat.
        (array_agg(value order by kind <> 'openrig_title', at, value) filter (
            where kind in ('openrig_title', 'openrig_prompt')
        ))[1] as openrig,
        min(value) filter (where kind = 'teammate') as teammate,
        min(value) filter (where kind = 'team') as team,
        min(value) filter (where kind = 'agent_setting') as agent_setting,
        min(value) filter (where kind in ('agent_type', 'attribution')) as agent_type,
        min(value) filter (where kind = 'parent') as parent_agent_id,
        -- A fork of a fork names all its ancestors, and the latest is its parent.
        (array_agg(value order by at desc nulls last, value) filter (where kind = 'forked_from'))[1] as forked_from,
        (array_agg(value order by kind <> 'login', at, value) filter (where kind in ('login', 'account')))[1] as login,
        min(value) filter (where kind = 'openrig_stem') as openrig_stem,
        bool_or(kind = 'warmup') as warmup,
        max(case when kind = 'claimed_cost' then value::float8 end) as claimed_cost_usd
    from context_fact
    where session_id = session
    group by context_key, agent_id;
end;
