-- One row per step that a context of the batch owns, ready for the step table.
create or replace view batch_step as
with chained as materialized (select * from batch_chained_step),
grouped as (
    select
        context_key,
        wake_up,
        bool_or(in_subagent) as in_subagent,
        bool_and(kind in ('wait', 'answer')) and sum(reply_chars) <= 300 as quiet,
        max(at) as ended_at,
        -- Arrays compare from the left, so this gives four facts of the first step: its cycle, its position, the history
        -- that it inherited, and whether there was a break in the work before it.
        min(array[
            cycle,
            position,
            least(previous_prompt_tokens + previous_output_tokens, prompt_tokens),
            (
                gap is null or gap > interval '1 hour'
                -- On a branch of its own, a task goes on through its commits.
                or (last_shipping_wake_up = previous_wake_up and (branch = '' or is_main_branch(branch)))
                or (branch <> previous_branch and '' not in (branch, previous_branch))
            )::integer
        ]) as opening
    from chained
    group by context_key, wake_up
),
triggered as (
    select
        grouped.*,
        coalesce(
            woken.trigger,
            resumed.trigger,
            case when in_subagent then 'spawn' else 'unknown' end
        ) as trigger,
        grouped.wake_up = 0 and resumed.at is not null as is_resumed,
        coalesce(resumed.cycle, 0) as cycles_before,
        coalesce(resumed.wake_up, 0) as wake_ups_before,
        coalesce(resumed.task, 0) as tasks_before,
        coalesce(resumed.position - 1, 0) as steps_before,
        coalesce(resumed.earlier_output_tokens, 0) as output_tokens_before,
        coalesce(resumed.inherited_tokens, 0) as inherited_before
    from grouped
    -- A subscript would be simpler, but it walks an array of text from its start: a minute for 30,000 triggers.
    full join (
        select context_key, trigger, wake_up::integer
        from batch_timeline
        cross join unnest(triggers) with ordinality as numbered (trigger, wake_up)
    ) as woken using (context_key, wake_up)
    full join batch_resumed_step as resumed using (context_key)
),
judged as (
    select
        *,
        -- Derive only ever goes on from a wake-up that is known not to be idle.
        quiet and not is_resumed and trigger not in ('human', 'spawn', 'unknown') as idle,
        not is_resumed and case
            -- Most of what a person types goes on with the task at hand, such as "yes".
            when trigger = 'human' then opening[4] = 1
            else trigger in ('queue', 'agent_message', 'script') and not quiet
        end as opens_task
    from triggered
),
tasked as (
    select
        *,
        tasks_before + (count(*) filter (where opens_task) over so_far)::integer as task,
        coalesce(max(opening) filter (where opens_task) over so_far, array[0, 0, inherited_before]) as task_opening,
        lag(idle, 1, false) over so_far as follows_idle,
        -- For a wake-up that is not idle, this is when the one such before it ended.
        coalesce(
            max(ended_at) filter (where not idle) over (so_far rows between unbounded preceding and 1 preceding),
            '-infinity'
        ) as rested_from
    from judged
    window so_far as (partition by context_key order by wake_up)
),
joined as (
    select
        s.*,
        w.trigger, w.idle, w.opens_task, w.task, w.task_opening, w.follows_idle, w.rested_from,
        w.cycles_before, w.wake_ups_before,
        s.position + case when s.cycle = 0 then w.steps_before else 0 end as whole_position,
        s.earlier_output_tokens + case when s.cycle = 0 then w.output_tokens_before else 0 end as whole_output_tokens,
        s.cycle = w.opening[1] and s.position = w.opening[2] as opens,
        -- An implicit cache grows in blocks of 1,024 tokens, so it trails the prompt even when nothing is lost.
        s.lost_tokens >= case when s.implicit_cache then 2048 else 1024 end as is_rebuild,
        case
            when s.held_for_an_hour then interval '1 hour'
            when s.model like 'gpt-%' and s.model ~ '^gpt-(5\.[6-9]|[6-9])' then interval '30 minutes'
            when s.implicit_cache then interval '10 minutes'
            else interval '5 minutes'
        end as lifetime
    from chained as s
    -- Every step has its wake-up. As in batch_placed_step, full joins rule out a nested loop.
    full join tasked as w on w.context_key = s.context_key and w.wake_up = s.wake_up
)
select
    context_key, step_key, at, input_tokens, cache_read_tokens, cache_write_tokens, cache_write_1h_tokens,
    output_tokens, prompt_tokens, searches, fast, us_only, finished, implicit_cache, output_chars, model, kind,
    effort, version, message_id, actions, extra_calls, branch, skill, login, intake, gap, trigger, idle, task,
    previous_prompt_tokens,
    cycles_before + cycle as cycle,
    wake_ups_before + wake_up as wake_up,
    whole_position as position,
    whole_output_tokens as earlier_output_tokens,
    least(whole_output_tokens, prompt_tokens)::integer as carried_output_tokens,
    case when cycle = task_opening[1] then task_opening[3] else 0 end as inherited_tokens,
    opens as starts_wake_up,
    opens and opens_task as starts_task,
    opens and follows_idle and not idle and rested_from < at - lifetime as kept_warm,
    kind = 'ship' or last_shipping_wake_up = wake_up as has_shipped,
    coalesce(sets_hour_cache, held_for_an_hour, false) as hour_cache,
    case when is_rebuild then lost_tokens else 0 end as rebuilt_tokens,
    case
        when not is_rebuild then null
        when model <> previous_model then 'model_changed'
        when gap > lifetime or miss_reason = 'previous_message_not_found' then 'expired'
        when miss_reason <> '' then miss_reason
        when effort <> previous_effort and '' not in (effort, previous_effort) then 'effort_changed'
        when version <> previous_version and '' not in (version, previous_version) then 'upgraded'
        else 'unknown'
    end as rebuild_cause
from joined
where coalesce(is_own, false);
