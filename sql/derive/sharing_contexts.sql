-- One row per context that holds a step which one of `keys` has sighted from its time in `sinces` on, and
-- which has other sightings too. That step may change or move, so the context must be derived again from `since`.
create or replace function sharing_contexts(keys bigint[], sinces timestamptz[])
returns table (context_key bigint, since timestamptz)
language sql stable
-- A load may have left the statistics far behind, and a scan would then read all history for each batch.
set enable_seqscan = off
begin atomic
    select holder.context_key, min(repeated.first_at) as since
    from unnest(keys, sinces) as marked (context_key, since)
    join sighting as own on own.context_key = marked.context_key and own.at >= coalesce(marked.since, '-infinity')
    cross join lateral (
        select min(at) as first_at, array_agg(context_key) as holders
        from sighting
        where step_key = own.step_key
        having count(*) > 1
    ) as repeated
    cross join unnest(repeated.holders) as holder (context_key)
    group by holder.context_key;
end;
