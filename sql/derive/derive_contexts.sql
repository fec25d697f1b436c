-- Brings these sessions' rows of the context table up to date. Their steps must be derived first.
create or replace function derive_contexts(sessions text[]) returns void
language plpgsql
set search_path from current
-- In a first load the tables have no statistics, and the planner would scan them whole for each session.
set enable_seqscan = off
set enable_bitmapscan = off
-- Most sessions have one context, and setting up hash tables for each takes as long as all the rest.
set enable_hashjoin = off
set enable_mergejoin = on
set plan_cache_mode = force_generic_plan
set jit = off
as $$
declare
    changed context[] := array(
        select fresh
        from unnest(sessions) as session
        cross join lateral session_contexts(session) as made
        cross join lateral jsonb_populate_record(null::context, to_jsonb(made)) as fresh
        where fresh is distinct from (select stored from context as stored where context_key = fresh.context_key)
    );
begin
    -- Sums are kept by a context's labels, so new labels touch all its steps. Anything else touches its last.
    insert into stale_span (starts_at, ends_at)
    select
        case
            when (fresh.seat, fresh.machine, fresh.runtime, fresh.project, fresh.remote, fresh.agent_type, fresh.login)
                is not distinct from (old.seat, old.machine, old.runtime, old.project, old.remote, old.agent_type, old.login)
                and fresh.parent_branch is not distinct from old.parent_branch
            then fresh.ended_at
            else fresh.started_at
        end,
        fresh.ended_at
    from unnest(changed) as fresh
    left join lateral (select * from context where context_key = fresh.context_key limit 1) as old on true
    where fresh.started_at is not null;

    delete from context where context_key = any(array(select context_key from unnest(changed)));
    insert into context select * from unnest(changed);
end;
$$;
