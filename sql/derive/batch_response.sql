-- One row per response that a context of the batch holds, be it its own or a copy of another's.
create or replace view batch_response as
with held as materialized (
    select
        sighting.*,
        batch.after,
        -- As a sub-select this stays one look-up in the index, where `exists` can become a scan of all history.
        (
            select true from sighting as other
            where other.step_key = sighting.step_key and other.ctid <> sighting.ctid
            limit 1
        ) as repeated
    from batch_context as batch
    join sighting on sighting.context_key = batch.context_key and sighting.at > batch.after
)
-- Nearly every response is sighted once, and needs no merging.
select
    context_key, step_key, true as is_own, at, output_tokens, prompt_tokens, input_tokens, cache_read_tokens,
    cache_write_tokens, cache_write_1h_tokens, searches, reply_chars, output_chars, remoteness, fast, us_only,
    implicit_cache, finished, extra_calls, model, message_id, effort, version, miss_reason, actions, branch, skill,
    login, intake
from held
where repeated is null
union all
select
    context_key, step_key, owner_key = context_key, at, output_tokens, prompt_tokens, input_tokens, cache_read_tokens,
    cache_write_tokens, cache_write_1h_tokens, searches, reply_chars, output_chars, remoteness, fast, us_only,
    implicit_cache, finished, extra_calls, model, message_id, effort, version, miss_reason, actions, branch, skill,
    login, intake
from (select distinct context_key, step_key, after from held where repeated) as repeats
cross join lateral merged_sighting(step_key) as merged
where at > after;
