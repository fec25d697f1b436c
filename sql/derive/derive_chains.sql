-- Brings the chains up to date with the hand-offs that these contexts have shown from their times in `sinces` on.
create or replace function derive_chains(keys bigint[], sinces timestamptz[]) returns void
language sql
set enable_seqscan = off
set jit = off
begin atomic
    -- A context is derived whole when its folder has become private, and then its items' names must go.
    delete from queue_chain
    where array_position(sinces, null) is not null
        and not exists (select from event where kind = 'handoff' and event.queue_item = queue_chain.queue_item);

    with recursive touched as (
        select queue_item
        from unnest(keys, sinces) as marked (context_key, since)
        join event on event.context_key = marked.context_key and at >= coalesce(since, '-infinity')
        where kind = 'handoff' and queue_item <> ''
        union
        select later.queue_item
        from touched
        join event as later on later.kind = 'handoff' and later.handed_off_from = touched.queue_item
    ),

    -- The bound ends a circle of hand-offs, which only a damaged file could hold.
    earlier as (
        select queue_item, queue_item as chain, 0 as hand_offs from touched
        union all
        select queue_item, link.handed_off_from as chain, hand_offs + 1
        from earlier
        cross join lateral (
            select min(handed_off_from) as handed_off_from from event
            where kind = 'handoff' and event.queue_item = earlier.chain
        ) as link
        where link.handed_off_from is not null and hand_offs < 500
    )

    insert into queue_chain (queue_item, chain)
    select distinct on (queue_item) queue_item, chain from earlier order by queue_item, hand_offs desc
    on conflict (queue_item) do update set chain = excluded.chain;
end;
