-- One row per context of the batch: the times at which its cycles, wake-ups and stretches begin, in order.
create or replace view batch_timeline as
select batch.context_key, events.compaction_times, events.trigger_times, events.stretch_times
from batch_context as batch
cross join lateral (
    select
        coalesce(array_agg(at) filter (where kind = 'compaction'), '{}') as compaction_times,
        coalesce(array_agg(at) filter (where kind not in ('compaction', 'claim')), '{}') as trigger_times,
        coalesce(array_agg(at) filter (where kind <> 'compaction'), '{}') as stretch_times
    from (
        select distinct at, kind from event
        where context_key = batch.context_key and at > batch.after and kind not in ('handoff', 'broadcast')
        order by at
    ) as ordered
) as events;
