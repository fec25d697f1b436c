-- One row per context of the batch: its triggers and compactions, in order of time.
create or replace view batch_timeline as
select batch.context_key, events.compaction_times, events.trigger_times, events.triggers
from batch_context as batch
cross join lateral (
    select
        coalesce(array_agg(at) filter (where kind = 'compaction'), '{}') as compaction_times,
        coalesce(array_agg(at) filter (where kind <> 'compaction'), '{}') as trigger_times,
        array_agg(kind) filter (where kind <> 'compaction') as triggers
    from (
        -- Of two triggers at one moment the later counts, so a person's goes last.
        select distinct at, kind = 'human' as by_person, kind from event
        where context_key = batch.context_key and at > batch.after
        order by at, by_person, kind
    ) as ordered
) as events;
