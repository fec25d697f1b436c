-- Brings these contexts' rows of the step table up to date. A context's evidence is unchanged before its time
-- in `sinces`, so only its later steps are written again. A null time asks for all of them.
create or replace function derive_steps(keys bigint[], sinces timestamptz[]) returns void
language plpgsql
set search_path from current
-- In a first load the tables have no statistics, and the planner would scan them whole for each batch.
set enable_seqscan = off
set enable_bitmapscan = off
set jit = off
set work_mem = '12MB'
as $$
declare
    has_further_calls boolean;
    models text[];
begin
    perform
        set_config('seatmeter.batch_keys', array_agg(key)::text, true),
        set_config('seatmeter.batch_afters', array_agg(after)::text, true)
    from unnest(keys, sinces) as marked (key, since)
    cross join resume_time(key, least(since, earliest_like_prompt(key, since))) as after;

    -- Steps share a few sets of actions, so the kind of each set is worked out once.
    with seen as materialized (
        select actions, model, bool_or(extra_calls <> '') as has_extra_calls
        from batch_context as batch
        join sighting on sighting.context_key = batch.context_key and sighting.at > batch.after
        group by actions, model
    )
    select
        bool_or(has_extra_calls) or exists (select from batch_context join step_mark using (context_key)),
        array_agg(distinct model),
        set_config('seatmeter.batch_kinds', coalesce(jsonb_object_agg(actions, kind_of(actions)), '{}')::text, true)
    into has_further_calls, models
    from seen;

    perform remove_batch_steps();
    perform add_batch_steps();
    if has_further_calls then
        models := models || add_batch_further_calls();
    end if;
    -- In order, so that two batches that meet the same new models cannot deadlock.
    insert into model (model) select distinct unnest(models) order by 1 on conflict do nothing;
end;
$$;
