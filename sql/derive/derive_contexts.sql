-- Brings these sessions' rows of the context table up to date. Their steps must be derived first.
create or replace function derive_contexts(sessions text[]) returns void
language plpgsql
set search_path from current
set enable_seqscan = off
set enable_bitmapscan = off
set plan_cache_mode = force_generic_plan
set jit = off
as $$
declare
    changed context[] := array(
        select fresh from unnest(sessions) as session
        cross join lateral session_contexts(session) as fresh
        where fresh is distinct from (select stored from context as stored where context_key = fresh.context_key)
    );
begin
    delete from context where context_key = any(array(select context_key from unnest(changed)));
    insert into context select * from unnest(changed);
end;
$$;
