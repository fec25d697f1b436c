-- One row per context of a session, with its type, its seat and the evidence that named the seat.
create or replace function session_contexts(session text)
returns table (
    context_key bigint, context text, session_id text, agent_id text, parent_key bigint, is_subagent boolean,
    machine text, runtime text, private boolean, forked_from text, project text, remote text, agent_type text,
    teammate text, team text, login text, logins text[], seat text, seat_source text, seat_evidence text,
    steps integer, started_at timestamptz, ended_at timestamptz, boot_tokens integer, boot_read_tokens integer,
    likely_boot_tokens integer, claimed_cost_usd float8, parent_queue_item text, parent_branch text
)
language sql stable
begin atomic
    with recursive said as materialized (select * from session_facts(session)),
    main as materialized (select context_key, login from said where agent_id is null),
    typed as materialized (
        select
            said.context_key, said.agent_id, said.machine, said.runtime, said.private, said.forked_from, said.cwd,
            said.remote, said.root_at, said.login, said.claimed_cost_usd, said.agent_setting, work.*,
            coalesce(twin.openrig, said.openrig, original.openrig) as openrig,
            said.names || array[agent.teammate, twin.openrig, original.openrig] as names,
            coalesce(said.team, agent.team) as team,
            case when said.agent_id is null then said.teammate else agent.teammate end as teammate,
            said.agent_id is not null and agent.teammate is null as is_subagent,
            case when said.agent_id is not null then coalesce(
                (select context_key from said as sibling where agent_id = nullif(said.parent_agent_id, said.agent_id)),
                (select context_key from said as sibling where context_key = nullif(agent.parent_key, said.context_key)),
                (select context_key from main)
            ) end as parent_key,
            case
                when said.agent_id is null then 'main'
                when said.agent_id like 'acompact-%' then 'compaction'
                when agent.teammate is not null then coalesce(agent.agent_type, 'teammate')
                when work.steps = 1 and said.warmup then 'warmup'
                when coalesce(agent.agent_type, said.agent_type) is not null
                    then coalesce(agent.agent_type, said.agent_type)
                when work.steps = 1 and not work.prompted and not agent.reported then 'warmup'
                else 'unknown'
            end as agent_type
        from said
        -- With a subquery as its argument, agent_facts() would be planned apart and started for every context.
        left join main on true
        left join lateral (
            select * from agent_facts(said.agent_id, main.context_key)
            where said.agent_id is not null
        ) as agent on true
        -- A second live session of one name gets two more words. A rig's own name can look like that too,
        -- so the words are dropped only where some session has the name without them.
        left join lateral (
            select value as openrig from context_fact
            where kind = 'openrig_title' and value = said.openrig_stem
            limit 1
        ) as twin on true
        -- A fork that names no seat of its own stays in the OpenRig seat that it was forked from.
        left join lateral (
            select openrig from session_facts(said.forked_from)
            where said.forked_from is not null and said.names is null and agent_id is null
        ) as original on true
        cross join lateral context_work(said.context_key) as work
    ),
    -- A subagent works for the nearest context above it that is not a subagent. We call that one its head.
    served as (
        select context_key, context_key as head_key from typed where not is_subagent
        union all
        select child.context_key, served.head_key
        from served
        join typed as child on child.parent_key = served.context_key and child.is_subagent
    ),
    headed as (
        select
            typed.*,
            coalesce(served.head_key, (select context_key from main), typed.context_key) as head_key,
            typed.root_at <= typed.started_at and typed.agent_type not in ('compaction', 'warmup') as boots
        from typed
        -- Full joins are never nested loops. A nested loop would be quadratic in a session with thousands of agents.
        full join served on served.context_key = typed.context_key
    )
    select
        c.context_key,
        concat_ws('/', session, c.agent_id) as context,
        session as session_id,
        c.agent_id, c.parent_key, c.is_subagent, c.machine, c.runtime,
        c.private or head.private as private,
        c.forked_from,
        coalesce(c.cwd, head.cwd, case when c.private or head.private then 'private' else 'unknown' end) as project,
        coalesce(c.remote, head.remote) as remote,
        c.agent_type, c.teammate, c.team,
        paid.login,
        array_replace(c.logins, '', coalesce(paid.login, '')) as logins,
        coalesce(rule.seat, head.openrig, head.teammate, head.agent_setting, c.machine) as seat,
        case
            when rule.seat is not null then 'rule'
            when head.openrig is not null then 'openrig'
            when head.teammate is not null then 'agent_team'
            when head.agent_setting is not null then 'agent_flag'
            else 'machine'
        end as seat_source,
        coalesce('seats[' || rule.rank || ']', head.openrig, head.teammate, head.agent_setting, c.machine)
            as seat_evidence,
        c.steps, c.started_at, c.ended_at,
        case when c.boots then c.first_prompt_tokens end as boot_tokens,
        case when c.boots then c.first_read_tokens end as boot_read_tokens,
        -- Where a transcript's first lines are lost, a first prompt of a boot's usual size very likely is one.
        case when c.boots or (c.opens_with_prompt and c.first_prompt_tokens <= 60000) then c.first_prompt_tokens end
            as likely_boot_tokens,
        c.claimed_cost_usd,
        nullif(spawning.queue_item, '') as parent_queue_item,
        -- A subagent that opens a pull request keeps its own branch.
        case when spawning.branch <> '' and not is_main_branch(spawning.branch) and (
            select true from work_event where context_key = c.context_key and kind = 'pull_request_opened' limit 1
        ) is null then spawning.branch end as parent_branch
    from headed as c
    full join typed as head on head.context_key = c.head_key
    left join lateral (
        select queue_item, branch from step
        where c.is_subagent and context_key = c.head_key and at <= c.started_at
        order by at desc, position desc
        limit 1
    ) as spawning on true
    -- A subagent's file names no login, so it takes the one that its session had when it started.
    cross join lateral (
        select coalesce(
            c.login,
            case when (select login from main) is not null then (
                select value from context_fact
                where session_id = session and kind = 'login' and at <= c.started_at
                order by at desc, value
                limit 1
            ) end,
            (select login from main)
        ) as login
    ) as paid
    left join lateral ruled_seat(
        head.names || session,
        coalesce(head.cwd, c.cwd),
        c.machine,
        array[c.agent_type, coalesce(head.agent_setting, head.agent_type)]
    ) as rule on true
    -- `is not null` would let the planner turn the full join into a nested loop again.
    where coalesce(c.steps, -1) >= 0;
end;
