-- One row per step of the batch, with its kind. Cycles and wake-ups are counted from where derive goes on.
create or replace view batch_placed_step as
select
    {{ sighted | names }},
    reply_chars,
    miss_reason,
    width_bucket(at, timeline.compaction_times) as cycle,
    width_bucket(at, timeline.trigger_times) as wake_up,
    width_bucket(at, timeline.stretch_times) as stretch,
    is_own,
    remoteness >= 2 as in_subagent,
    case when cache_write_tokens > 0 then cache_write_1h_tokens > 0 end as sets_hour_cache,
    coalesce((select current_setting('seatmeter.batch_kinds')::jsonb) ->> actions, kind_of(actions)) as kind
from (select * from batch_response where step_key not in (select step_key from batch_false_step)) as response
-- A full join can only be hashed. Left to choose, the planner may take a nested loop, which is quadratic.
full join batch_timeline as timeline using (context_key)

union all

-- The last step that stays comes along like a copy, so that the first new step has its predecessor.
select
    {{ sighted | names }},
    0 as reply_chars,
    '' as miss_reason,
    0 as cycle,
    0 as wake_up,
    0 as stretch,
    false as is_own,
    false as in_subagent,
    -- Of two writes at one moment the longer lasting counts, as in batch_chained_step.
    hour_cache or (
        select bool_or(cache_write_1h_tokens > 0) from step
        where (context_key, at, cycle, part) = (resumed.context_key, resumed.at, resumed.cycle, 0)
    ) as sets_hour_cache,
    case when has_shipped then 'ship' else kind end as kind
from batch_resumed_step as resumed;
