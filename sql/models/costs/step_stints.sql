-- One row per stint: the steps that one context took on one setup, in one cycle and within the same three hours.
-- Null `seats` means all.
create or replace function step_stints(since timestamptz, until timestamptz, seats text[])
returns table (
    context_key bigint, cycle integer, model text, effort text, version text, fast boolean, hour_cache boolean,
    at timestamptz, last_at timestamptz, steps bigint, wake_ups bigint, finished_steps bigint, output_tokens bigint,
    context_tokens bigint, missed_tokens bigint, least_tokens integer, most_tokens integer, large_tools text[],
    large_tokens integer[], first_intake text
)
language sql stable parallel safe
-- The planner expects a group for each step, and would sort them all.
set enable_sort = off
set jit = off
begin atomic
    select
        context_key, cycle, model, effort, version, fast, hour_cache,
        min(at) as at,
        max(at) as last_at,
        count(*) as steps,
        count(*) filter (where starts_wake_up) as wake_ups,
        count(*) filter (where finished) as finished_steps,
        sum(estimated_output(output_tokens, output_chars, finished)) as output_tokens,
        sum(prompt_tokens) as context_tokens,
        coalesce(sum(rebuilt_tokens) filter (where is_unexplained(rebuild_cause)), 0) as missed_tokens,
        min(prompt_tokens) as least_tokens,
        max(prompt_tokens) as most_tokens,
        array_agg(split_part(intake, E'\t', 3)) filter (where is_large) as large_tools,
        array_agg(large_result(intake, prompt_tokens - previous_prompt_tokens)) filter (where is_large) as large_tokens,
        min(intake) filter (where position = 1 and cycle = 0) as first_intake
    from step
    cross join lateral (
        select prompt_tokens - previous_prompt_tokens >= 1000 and has_large_result(intake) as is_large
    ) as result
    where at >= since and at < until and part = 0
        and (seats is null or context_key in (
            select context_key from context where seat = any(seats) and ended_at >= since and started_at < until
        ))
    group by context_key, date_bin('3 hours', at, since), cycle, model, effort, version, fast, hour_cache;
end;
