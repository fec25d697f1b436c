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
select context_key, true as is_own, {{ sighting | names(without="context_key") }}
from held
where repeated is null

union all

select holder_key as context_key, context_key = holder_key as is_own, {{ sighting | names(without="context_key") }}
from (select distinct context_key as holder_key, step_key as key, after from held where repeated) as repeats
cross join lateral merged_sighting(key) as merged
where at > after;
