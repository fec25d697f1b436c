-- One row per call of the batch that is billed but is no step. `fields` says how it differs from its host,
-- which is the step that it was billed with or, for a compaction, the step before it if there is one.
create or replace view batch_further_call as
select step as host, extra.fields || jsonb_build_object('step_model', step.model) as fields
from batch_context as batch
join step on step.context_key = batch.context_key and step.at > batch.after and step.extra_calls <> ''
cross join lateral jsonb_array_elements(nullif(step.extra_calls, '')::jsonb) as extra (fields)
union all
select
    host.step as host,
    case when host.step_key is null then to_jsonb(call) || '{
        "trigger": "unknown", "cycle": 0, "position": 0, "wake_up": 0, "task": 0, "previous_prompt_tokens": 0,
        "inherited_tokens": 0, "carried_output_tokens": 0, "earlier_output_tokens": 0, "has_shipped": false,
        "queue_item": ""
    }' else to_jsonb(call) - '{branch, folder, skill, login, effort}'::text[] end || jsonb_build_object(
        'part', 1, 'kind', 'compaction',
        'step_model', call.model, 'gap', null, 'idle', false, 'hour_cache', call.cache_write_1h_tokens > 0
    ) as fields
from (
    select distinct batch.context_key, batch.after, step_mark.step_key
    from batch_context as batch
    join step_mark on step_mark.context_key = batch.context_key and step_mark.mark = 'compaction'
) as marked
cross join lateral merged_sighting(marked.step_key) as call
left join lateral (
    select step, step_key from step
    where context_key = call.context_key and part = 0 and at <= call.at
    order by at desc, position desc
    limit 1
) as host on true
where call.context_key = marked.context_key and call.at > marked.after;
