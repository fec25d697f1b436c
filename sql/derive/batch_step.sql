-- One row per step that a context of the batch owns, ready for the step table. The steps are first summed by stretch
-- (see batch_stretch), since idleness, tasks and queue items belong to a stretch. Each step then gets those of its own.
-- Every join here is a full join, which can only be hashed. A nested loop would be quadratic in a long context.
create or replace view batch_step as
with chained as materialized (select * from batch_chained_step),

stretches as (
    select
        context_key,
        wake_up,
        stretch,
        bool_or(starts_wake_up) as starts_wake_up,
        bool_or(in_subagent) as in_subagent,
        bool_and(bool_and(kind in ('wait', 'answer')) and sum(reply_chars) <= 300)
            over (partition by context_key, wake_up) as is_quiet,
        max(at) as ended_at,
        min(cycle) as first_cycle,
        min(least(previous_prompt_tokens + previous_output_tokens, prompt_tokens)) filter (where starts_stretch)
            as tokens_before,
        bool_or(starts_new_work(gap, last_shipping_wake_up = previous_wake_up, branch, previous_branch))
            filter (where starts_wake_up) as follows_a_break
    from chained
    group by context_key, wake_up, stretch
),

-- Where a context is not derived from its start, wake-up 0 is the rest of a stored one, and counts go on from there.
triggered as (
    select
        stretches.*,
        coalesce(woken.trigger, resumed.trigger, case when in_subagent then 'spawn' else 'unknown' end) as trigger,
        coalesce(woken.queue_item, resumed.queue_item, '') as queue_item,
        coalesce(woken.is_upkeep, false) as is_upkeep,
        stretches.wake_up = 0 and resumed.at is not null as is_resumed,
        coalesce(resumed.cycle, 0) as stored_cycles,
        coalesce(resumed.wake_up, 0) as stored_wake_ups,
        coalesce(resumed.task, 0) as stored_tasks,
        coalesce(resumed.position - 1, 0) as stored_steps,
        coalesce(resumed.earlier_output_tokens, 0) as stored_output_tokens,
        coalesce(resumed.inherited_tokens, 0) as stored_inherited_tokens
    from stretches
    full join batch_stretch as woken using (context_key, stretch)
    full join batch_resumed_step as resumed using (context_key)
),

judged as (
    select
        *,
        -- Deriving only ever goes on from a wake-up that is known not to be idle.
        is_quiet and not is_resumed and not is_upkeep and trigger not in ('human', 'spawn', 'unknown') as idle,
        trigger in ('queue', 'agent_message', 'script') as brings_work
    from triggered
    -- This drops the triggers with no step. `is not null` would let the planner turn a full join into a nested loop.
    where coalesce(wake_up, -1) >= 0
),

opened as (
    select
        *,
        case
            when idle or (is_resumed and stretch = 0) then false
            -- A message that leads to a claim has opened that item's task already.
            when not starts_wake_up and brings_work and lag(queue_item) over so_far = '' then false
            when queue_item <> '' then queue_item <> lag(queue_item, 1, '') over so_far or lag(idle) over so_far
            -- Most of what a person types goes on with the task at hand, such as "yes".
            when trigger = 'human' then follows_a_break
            else starts_wake_up and brings_work and not is_quiet
        end is true as opens_task
    from judged
    window so_far as (partition by context_key order by stretch)
),

counted as (
    select
        *,
        (count(*) filter (where opens_task) over so_far)::integer as new_tasks,
        lag(idle, 1, false) over so_far as follows_idle,
        max(ended_at) filter (where not idle) over (so_far rows between unbounded preceding and 1 preceding)
            as last_worked_at
    from opened
    window so_far as (partition by context_key order by stretch)
),

-- A task inherits the history that its first step found, and holds it until the next compaction.
tasked as (
    select
        *,
        case when new_tasks = 0 then 0 else first_value(first_cycle) over task end as task_cycle,
        case when new_tasks = 0 then stored_inherited_tokens else first_value(tokens_before) over task end
            as task_inherited_tokens
    from counted
    window task as (partition by context_key, new_tasks order by stretch)
),

joined as (
    select
        s.*,
        w.trigger, w.queue_item, w.idle, w.opens_task, w.follows_idle, w.last_worked_at, w.stored_cycles, w.stored_wake_ups,
        w.stored_tasks + w.new_tasks as task,
        case when s.cycle = w.task_cycle then w.task_inherited_tokens else 0 end as inherited_tokens,
        s.position + case when s.cycle = 0 then w.stored_steps else 0 end as whole_position,
        s.earlier_output_tokens + case when s.cycle = 0 then w.stored_output_tokens else 0 end as whole_output_tokens,
        -- An implicit cache grows in blocks of 1,024 tokens, so it trails the prompt even when nothing is lost.
        s.lost_tokens >= case when s.implicit_cache then 2048 else 1024 end as is_rebuild,
        cache_lifetime(s.model, s.implicit_cache, s.held_for_an_hour) as lifetime
    from chained as s
    full join tasked as w on w.context_key = s.context_key and w.stretch = s.stretch
)

select
    {{ sighted | names }},
    0 as part,
    null as step_model,
    kind, gap, trigger, queue_item, idle, task, previous_prompt_tokens, inherited_tokens, starts_wake_up,
    stored_cycles + cycle as cycle,
    stored_wake_ups + wake_up as wake_up,
    whole_position as position,
    whole_output_tokens as earlier_output_tokens,
    least(whole_output_tokens, prompt_tokens)::integer as carried_output_tokens,
    starts_stretch and opens_task as starts_task,
    starts_wake_up and follows_idle and not idle and coalesce(last_worked_at < at - lifetime, true) as kept_warm,
    kind = 'ship' or last_shipping_wake_up = wake_up as has_shipped,
    coalesce(sets_hour_cache, held_for_an_hour, false) as hour_cache,
    case when is_rebuild then lost_tokens else 0 end as rebuilt_tokens,
    case when is_rebuild then
        rebuild_cause(gap > lifetime, miss_reason, model, previous_model, effort, previous_effort, version, previous_version)
    end as rebuild_cause
from joined
-- A plain `is_own` would let the planner turn the full join into a nested loop again.
where coalesce(is_own, false);
