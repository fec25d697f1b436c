-- One row per step that a context owns, placed among that context's steps, triggers and compactions.
-- `kinds` maps actions to their kind, and only saves calls to kind_of().
create or replace function context_steps(key bigint, kinds jsonb) returns setof step
language sql stable
begin atomic
    with timeline as materialized (
        select
            coalesce(array_agg(at) filter (where kind = 'compaction'), '{}') as compactions,
            coalesce(array_agg(at) filter (where kind <> 'compaction'), '{}') as trigger_times,
            array_agg(kind) filter (where kind <> 'compaction') as triggers
        from (
            select distinct at, kind = 'human' as by_person, kind from event
            where context_key = key
            order by at, by_person, kind
        ) as events
    ),

    placed as (
        select
            s.*,
            width_bucket(s.at, (select compactions from timeline)) as cycle,
            width_bucket(s.at, (select trigger_times from timeline)) as wake_up
        from merged_sightings(key) as s
    ),

    chained as materialized (
        select
            *,
            coalesce(kinds ->> actions, kind_of(actions)) as kind,
            (row_number() over history)::integer as position,
            lag(at) over history as previous_at,
            lag(prompt_tokens, 1, 0) over history as previous_prompt_tokens,
            lag(output_tokens, 1, 0) over history as previous_output_tokens,
            lag(model) over history as previous_model,
            lag(effort) over history as previous_effort,
            lag(version) over history as previous_version,
            coalesce(sum(output_tokens) over history, 0) as earlier_output_tokens,
            -- The time orders the writes, and the last bit carries the lifetime of the latest.
            max(
                (date_part('epoch', at) * 1000)::bigint * 2 + (cache_write_1h_tokens > 0)::integer
            ) filter (where cache_write_tokens > 0) over history % 2 = 1 as held_for_an_hour,
            -- A miss still reads the shared prefix, so zero is no test.
            least(
                lag(least(cache_read_tokens + cache_write_tokens, prompt_tokens), 1, 0) over history,
                cache_read_tokens + cache_write_tokens
            ) - cache_read_tokens as lost_tokens
        from placed
        window history as (
            partition by cycle order by at, prompt_tokens, step_key
            rows between unbounded preceding and 1 preceding
        )
    ),

    wake_ups as (
        select
            wake_up,
            coalesce(
                (select triggers from timeline)[wake_up],
                case when bool_or(remoteness >= 2) then 'spawn' else 'unknown' end
            ) as trigger,
            bool_and(kind in ('wait', 'answer')) and sum(reply_chars) <= 300 as quiet,
            min(array[
                cycle, position, least(previous_prompt_tokens + previous_output_tokens, prompt_tokens)
            ]) as opening,
            max(at) as ended_at
        from chained
        group by wake_up
    ),

    judged as (
        select
            *,
            quiet and trigger not in ('human', 'spawn', 'unknown') as idle,
            trigger = 'human' or (trigger in ('queue', 'agent_message') and not quiet) as opens_task
        from wake_ups
    ),

    tasked as (
        select
            *,
            (count(*) filter (where opens_task) over so_far)::integer as task,
            max(opening) filter (where opens_task) over so_far as task_opening,
            lag(idle, 1, false) over so_far as follows_idle,
            max(ended_at) filter (where not idle) over so_far as worked_at
        from judged
        window so_far as (order by wake_up)
    ),

    rested as (
        select *, coalesce(lag(worked_at) over (order by wake_up), '-infinity') as rested_from from tasked
    ),

    -- Every step has its wake-up. A full join only keeps the planner from a nested loop.
    joined as (
        select
            s.*, w.trigger, w.idle, w.opens_task, w.task, w.task_opening, w.follows_idle, w.rested_from,
            s.cycle = w.opening[1] and s.position = w.opening[2] as opens,
            case when s.held_for_an_hour then interval '1 hour' else interval '5 minutes' end as lifetime
        from chained as s
        full join rested as w on w.wake_up = s.wake_up
    )

    select
        key, step_key, at, 0,
        input_tokens, cache_read_tokens, cache_write_tokens, cache_write_1h_tokens, output_tokens,
        prompt_tokens, searches,
        case when lost_tokens >= 1024 then lost_tokens else 0 end,
        previous_prompt_tokens,
        case when cycle = task_opening[1] then task_opening[3] else 0 end,
        least(earlier_output_tokens, prompt_tokens)::integer,
        cycle, position, wake_up, task, fast, us_only, finished, idle,
        opens,
        opens and opens_task,
        opens and follows_idle and not idle and rested_from < at - lifetime,
        cache_write_1h_tokens > 0 or (cache_write_tokens = 0 and held_for_an_hour is true),
        model, kind, trigger, effort, version, message_id, actions, extra_calls,
        at - previous_at,
        case
            when lost_tokens < 1024 then null
            when model <> previous_model then 'model_changed'
            when at - previous_at > lifetime or miss_reason = 'previous_message_not_found' then 'expired'
            when miss_reason <> '' then miss_reason
            when effort <> previous_effort and '' not in (effort, previous_effort) then 'effort_changed'
            when version <> previous_version and '' not in (version, previous_version) then 'upgraded'
            else 'unknown'
        end,
        null::text
    from joined
    where coalesce(owner_key, 0) = key;
end;
