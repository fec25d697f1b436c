-- Writes the batch's calls that are no steps, and returns their models. The steps must be written first.
create or replace function add_batch_further_calls() returns text[]
language sql
begin atomic
    with added as (
        insert into step
        select call.*
        from batch_further_call
        cross join lateral jsonb_populate_record(host, fields || '{
            "extra_calls": "", "intake": "", "searches": 0, "output_chars": 0, "rebuilt_tokens": 0,
            "rebuild_cause": null, "starts_wake_up": false, "starts_task": false, "kept_warm": false
        }') as call
        returning at, model
    ),
    stale as (insert into stale_span (starts_at, ends_at) select at, at from added)
    select array_agg(distinct model) from added;
end;
