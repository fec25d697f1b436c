-- One row per step of the batch, with its kind. Cycles and wake-ups are counted from where derive goes on.
create or replace view batch_placed_step as
select
    r.context_key, r.step_key, r.at, r.output_tokens, r.prompt_tokens, r.input_tokens, r.cache_read_tokens,
    r.cache_write_tokens, r.cache_write_1h_tokens, r.searches, r.reply_chars, r.output_chars,
    width_bucket(r.at, timeline.compaction_times) as cycle,
    width_bucket(r.at, timeline.trigger_times) as wake_up,
    r.is_own,
    r.remoteness >= 2 as in_subagent,
    case when r.cache_write_tokens > 0 then r.cache_write_1h_tokens > 0 end as sets_hour_cache,
    r.fast, r.us_only, r.implicit_cache, r.finished,
    coalesce((select current_setting('seatmeter.batch_kinds')::jsonb) ->> r.actions, kind_of(r.actions)) as kind,
    r.extra_calls, r.model, r.message_id, r.effort, r.version, r.miss_reason, r.actions, r.branch, r.skill,
    r.login, r.intake
from (select * from batch_response where step_key not in (select step_key from batch_false_step)) as r
-- A full join can only be hashed. Left to choose, the planner may take a nested loop, which is quadratic.
full join batch_timeline as timeline on timeline.context_key = r.context_key
union all
-- The last step that stays comes along like a copy, so that the first new step has its predecessor.
select
    context_key, step_key, at, output_tokens, prompt_tokens, input_tokens, cache_read_tokens,
    cache_write_tokens, cache_write_1h_tokens, searches, 0 as reply_chars, output_chars,
    0 as cycle,
    0 as wake_up,
    false as is_own,
    false as in_subagent,
    hour_cache as sets_hour_cache,
    fast, us_only, implicit_cache, finished,
    case when has_shipped then 'ship' else kind end as kind,
    extra_calls, model, message_id, effort, version, '' as miss_reason, actions, branch, skill,
    login, intake
from batch_resumed_step;
