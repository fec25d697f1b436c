-- One row per context of the batch that is not derived from its start: the last step that stays.
create or replace view batch_resumed_step as
select last.*
from batch_context as batch
cross join lateral (
    select * from step
    where context_key = batch.context_key and at = batch.after and part = 0
    order by position desc
    limit 1
) as last;
