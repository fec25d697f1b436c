-- One row per step of the batch, set against the steps before it in its cycle.
create or replace view batch_chained_step as
select
    *,
    (row_number() over history)::integer as position,
    at - lag(at) over history as gap,
    lag(prompt_tokens, 1, 0) over history as previous_prompt_tokens,
    lag(output_tokens, 1, 0) over history as previous_output_tokens,
    lag(model) over history as previous_model,
    lag(effort) over history as previous_effort,
    lag(version) over history as previous_version,
    lag(wake_up) over history as previous_wake_up,
    -- A compaction starts a new cycle but no new wake-up, so this looks back across cycles.
    wake_up is distinct from lag(wake_up) over whole as starts_wake_up,
    stretch is distinct from lag(stretch) over whole as starts_stretch,
    lag(branch) over history as previous_branch,
    coalesce(sum(output_tokens) over history, 0) as earlier_output_tokens,
    coalesce(max(wake_up) filter (where kind = 'ship') over history, -1) as last_shipping_wake_up,
    -- The time orders the writes, and the last bit carries the lifetime of the latest one.
    max((date_part('epoch', at) * 1000)::bigint * 2 + sets_hour_cache::integer) over history % 2 = 1
        as held_for_an_hour,
    -- Even a cache miss reads the shared system prompt, so we can't detect one by cache_read_tokens = 0.
    least(lag(least(cached_tokens, prompt_tokens), 1, 0) over history, cached_tokens) - cache_read_tokens
        as lost_tokens
from (
    select
        *,
        case when implicit_cache then prompt_tokens else cache_read_tokens + cache_write_tokens end as cached_tokens
    from batch_placed_step
) as step
window history as (
    partition by context_key, cycle order by at, prompt_tokens, step_key
    rows between unbounded preceding and 1 preceding
), whole as (partition by context_key order by cycle, at, prompt_tokens, step_key);
