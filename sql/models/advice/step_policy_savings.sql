-- One row per context and policy, for the policies that are replayed step by step. A case is one occasion on which
-- the policy would have acted, such as a pause or a new task. `names` holds the commonest name among them.
create or replace function step_policy_savings(
    since timestamptz, until timestamptz,
    compact_at integer, output_cut float8, handover integer, summary integer, other_model text
)
returns table (
    context_key bigint, policy text, usd float8, cases bigint, tokens float8, names text[], pauses interval[]
)
language sql stable parallel safe
begin atomic
    -- A lateral list of VALUES would be prepared again for each step, which takes longer than all the rest.
    with found as (
        select h.context_key, p.*, null::interval as pause
        from history_savings(since, until, null, compact_at, handover, summary) as h
        cross join lateral (
            select 'fresh', fresh_usd, restarts, old_tokens, trigger
            union all select 'compact', compact_usd, compacts, context_tokens, null
        ) as p (policy, usd, is_case, tokens, name)
        union all
        select c.context_key, p.*
        from call_savings(since, until, null, output_cut, summary, other_model) as c
        cross join lateral (
            select 'no_idle', no_idle_usd, idle and starts_wake_up, context_tokens, trigger, null::interval
            union all select 'less_output', less_output_usd, steps = 1, null, null, null
            union all select 'hour_cache', hour_cache_usd,
                rebuild_cause = 'expired' and gap between '5 minutes' and '1 hour', rebuilt_tokens, null, gap
            union all select 'five_minute_cache', five_minute_cache_usd,
                gap > '5 minutes' and rebuilt_tokens = 0, context_tokens, null, gap
            union all select 'compact_before_pause', compact_before_pause_usd, true, rebuilt_tokens, null, gap
            union all select 'steady_setup', steady_setup_usd, true, rebuilt_tokens, rebuild_cause, null
            union all select 'subagent_model', subagent_model_usd, steps = 1, context_tokens, swap, null
            union all select 'cheaper_model', cheaper_model_usd, steps = 1, context_tokens, swap, null
            union all select 'standard_speed', standard_speed_usd, steps = 1, context_tokens, null, null
            union all select 'no_todo_list', cache_read_usd + output_usd, steps = 1, context_tokens, null, null
                where activity = 'to-do list'
            union all select 'batched_edits', cache_read_usd, steps = 1, context_tokens, null, null
                where activity = 'edit after an edit'
            union all select 'batched_git', cache_read_usd, steps = 1, context_tokens, null, null
                where activity = 'git only'
            union all select 'no_failed_steps', cache_read_usd, steps = 1, context_tokens, null, null
                where activity = 'after a failure'
        ) as p (policy, usd, is_case, tokens, name, pause)
    )

    select
        context_key,
        policy,
        sum(usd) as usd,
        count(*) filter (where is_case) as cases,
        case when policy = 'compact' then max(tokens) else avg(tokens) filter (where is_case) end as tokens,
        array_remove(array[mode() within group (order by name) filter (where is_case)], null) as names,
        array_agg(pause) filter (where is_case and pause is not null) as pauses
    from found
    where usd <> 0
    group by context_key, policy;
end;
