-- Brings these contexts' rows of the step table up to date, and returns the contexts that share
-- a step with them, whose rows may have to change too.
create or replace function derive_steps(keys bigint[]) returns setof bigint
language plpgsql
set search_path from current
set enable_seqscan = off
set enable_bitmapscan = off
set plan_cache_mode = force_generic_plan
set jit = off
set work_mem = '12MB'
as $$
declare
    kinds jsonb;
    models text[];
    has_extra_calls boolean;
    known bigint[] := array(
        select key from unnest(keys) as key
        cross join lateral (select from step where context_key = key limit 1) as stored
    );
begin
    with seen as materialized (
        select distinct actions, model, extra_calls <> '' as extra from sighting where context_key = any(keys)
    )
    select
        (select jsonb_object_agg(actions, kind_of(actions)) from (select distinct actions from seen) as a),
        array(select distinct model from seen),
        exists (select from seen where extra)
    into kinds, models, has_extra_calls;

    insert into step
    select fresh.* from unnest(keys) as key
    cross join lateral context_steps(key, kinds) as fresh
    where key <> all(known);

    if known <> '{}' then
        -- A growing context keeps nearly all its rows, so only the differences are written.
        with changed as materialized (
            select stored.ctid as place, fresh
            from (select ctid, step from step where context_key = any(known)) as stored
            full join (
                select fresh from unnest(known) as key cross join lateral context_steps(key, kinds) as fresh
            ) as derived
                on ((fresh).step_key, (fresh).context_key, 0)
                    = ((stored.step).step_key, (stored.step).context_key, (stored.step).part)
            where stored.step is distinct from fresh
        ),

        removed as (delete from step where ctid = any(array(select place from changed)))

        insert into step select (fresh).* from changed where (fresh).step_key is not null;
        has_extra_calls := true;
    end if;

    if has_extra_calls then
        with added as (
            insert into step
            select call.*
            from step
            cross join lateral jsonb_array_elements(nullif(extra_calls, '')::jsonb) as extra
            cross join lateral jsonb_populate_record(
                step,
                extra || jsonb_build_object(
                    'step_model', model, 'extra_calls', '', 'searches', 0, 'rebuilt_tokens', 0,
                    'rebuild_cause', null, 'starts_wake_up', false, 'starts_task', false, 'kept_warm', false
                )
            ) as call
            where step.context_key = any(keys) and step.extra_calls <> ''
            returning model
        )
        select models || array(select model from added) into models;
    end if;

    insert into model select distinct unnest(models) order by 1 on conflict do nothing;

    return query
    select distinct other.context_key
    from sighting as own
    cross join lateral (
        select context_key from sighting where step_key = own.step_key and context_key <> own.context_key
        offset 0
    ) as other
    -- In a first load every context is waiting to be derived anyway.
    where own.context_key = any(keys) and exists (select from context);
end;
$$;
