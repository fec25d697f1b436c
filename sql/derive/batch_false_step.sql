-- One row per response of the batch that is no step.
create or replace view batch_false_step as
select step_mark.step_key
from batch_context
join step_mark using (context_key)
union all
-- A client can log one response both as a record and as a reading of its counter.
select unnest(twins.readings) as step_key
from batch_context as batch
cross join lateral (
    select from sighting where context_key = batch.context_key and at > batch.after and is_reading limit 1
) as has_new_reading
cross join lateral (
    select array_agg(step_key) filter (where is_reading) as readings
    from sighting
    where context_key = batch.context_key
    group by prompt_tokens, cache_read_tokens, cache_write_tokens, output_tokens
    having not bool_and(is_reading)
) as twins;
