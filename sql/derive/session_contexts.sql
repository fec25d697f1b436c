-- One row per context of a session, with its type, its seat and the evidence that named the seat.
create or replace function session_contexts(session text) returns setof context
language sql stable
begin atomic
    with recursive said as materialized (
        select
            context_key,
            nullif(agent_id, '') as agent_id,
            min(machine) as machine,
            (array_agg(value order by at, value) filter (where kind = 'cwd' and value <> ''))[1] as cwd,
            min(at) filter (where kind = 'root') as root_at,
            array_agg(value) filter (
                where kind in ('title', 'openrig_title', 'openrig_prompt', 'teammate', 'agent_setting')
            ) as names,
            coalesce(
                min(value) filter (where kind = 'openrig_title'),
                min(value) filter (where kind = 'openrig_prompt')
            ) as openrig,
            min(value) filter (where kind = 'teammate') as teammate,
            min(value) filter (where kind = 'team') as team,
            min(value) filter (where kind = 'agent_setting') as agent_setting,
            min(value) filter (where kind = 'attribution') as attribution,
            min(value) filter (where kind = 'account') as account_uuid,
            bool_or(kind = 'warmup') as warmup,
            max(case when kind = 'claimed_cost' then value::float8 end) as claimed_cost_usd
        from context_fact
        where session_id = session
        group by context_key, agent_id
    ),

    main as materialized (select context_key from said where agent_id is null),

    typed as materialized (
        select
            said.context_key, said.agent_id, said.machine, said.cwd, said.root_at, said.account_uuid,
            said.claimed_cost_usd, said.agent_setting, said.openrig, work.*,
            said.names || agent.teammate as names,
            coalesce(said.team, agent.team) as team,
            case when said.agent_id is null then said.teammate else agent.teammate end as teammate,
            said.agent_id is not null and agent.teammate is null as is_subagent,
            case when said.agent_id is not null then coalesce(
                (select context_key from said as sibling where context_key = nullif(agent.parent_key, said.context_key)),
                (select context_key from main)
            ) end as parent_key,
            case
                when said.agent_id is null then 'main'
                when said.agent_id like 'acompact-%' then 'compaction'
                when agent.teammate is not null then coalesce(agent.agent_type, 'teammate')
                when work.steps = 1 and said.warmup then 'warmup'
                when coalesce(agent.agent_type, said.attribution) is not null
                    then coalesce(agent.agent_type, said.attribution)
                when work.steps = 1 and not work.prompted and not agent.reported then 'warmup'
                else 'unknown'
            end as agent_type
        from said
        left join lateral (
            select * from agent_facts(said.agent_id, (select context_key from main))
            where said.agent_id is not null
        ) as agent on true
        cross join lateral (
            select
                count(*)::integer as steps,
                min(at) as started_at,
                max(at) as ended_at,
                bool_or(wake_up > 0) as prompted,
                max(prompt_tokens) filter (where cycle = 0 and position = 1) as first_prompt_tokens,
                max(cache_read_tokens) filter (where cycle = 0 and position = 1) as first_read_tokens
            from step
            where context_key = said.context_key and part = 0
        ) as work
    ),

    -- A subagent works for the nearest context above it that is not a subagent.
    served as (
        select context_key, context_key as head_key from typed where not is_subagent
        union all
        select child.context_key, served.head_key
        from served
        join typed as child on child.parent_key = served.context_key and child.is_subagent
    ),

    booted as (
        select
            typed.*,
            coalesce(served.head_key, (select context_key from main), typed.context_key) as head_key,
            typed.root_at <= typed.started_at and typed.agent_type not in ('compaction', 'warmup') as boots
        from typed
        full join served on served.context_key = typed.context_key
    )

    select
        c.context_key, concat_ws('/', session, c.agent_id), session, c.agent_id, c.parent_key, c.is_subagent,
        c.machine, coalesce(c.cwd, head.cwd, 'unknown'), c.agent_type, c.teammate, c.team,
        coalesce(c.account_uuid, head.account_uuid),
        coalesce(rule.seat, head.openrig, head.teammate, head.agent_setting, c.machine),
        case
            when rule.seat is not null then 'rule'
            when head.openrig is not null then 'openrig'
            when head.teammate is not null then 'agent_team'
            when head.agent_setting is not null then 'agent_flag'
            else 'machine'
        end,
        coalesce('seats[' || rule.rank || ']', head.openrig, head.teammate, head.agent_setting, c.machine),
        c.steps, c.started_at, c.ended_at,
        case when c.boots then c.first_prompt_tokens end,
        case when c.boots then c.first_read_tokens end,
        c.claimed_cost_usd
    from booted as c
    full join typed as head on head.context_key = c.head_key
    left join lateral (
        select seat, rank from seat_rule
        where (session_pattern is null or exists (
                select from unnest(head.names || session) as name where name ~ session_pattern
            ))
            and (cwd_pattern is null or coalesce(head.cwd, c.cwd) ~ cwd_pattern)
            and (machine_pattern is null or c.machine ~ machine_pattern)
            and (
                agent_type_pattern is null
                or c.agent_type ~ agent_type_pattern
                or coalesce(head.agent_setting, head.agent_type) ~ agent_type_pattern
            )
        order by rank
        limit 1
    ) as rule on true
    where coalesce(c.steps, -1) >= 0;
end;
