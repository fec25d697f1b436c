-- One row per step of the batch, with its kind. Cycles and wake-ups are counted from where derive goes on.
create or replace view batch_placed_step as
select
    {{ sighted | names }},
    reply_chars,
    miss_reason,
    width_bucket(at, timeline.compaction_times) as cycle,
    width_bucket(at, timeline.trigger_times) as wake_up,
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
    false as is_own,
    false as in_subagent,
    hour_cache as sets_hour_cache,
    case when has_shipped then 'ship' else kind end as kind
from batch_resumed_step;
