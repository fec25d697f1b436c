-- One row per stretch of the batch's contexts, in the order of batch_timeline. A stretch is the part of a wake-up that
-- goes to one queue item: it begins with the trigger, or with a claim. `trigger` is null for claims before any trigger.
create or replace view batch_stretch as
with numbered as (
    select
        *,
        (row_number() over so_far)::integer as stretch,
        count(*) filter (where kind <> 'claim') over so_far as wake_up,
        -- The end of a background task goes on with the item at hand.
        count(*) filter (where kind <> 'task_notification') over so_far as turn
    from batch_event
    -- Of two triggers at one moment the later counts, so a person's goes last.
    window so_far as (
        partition by context_key order by at, kind = 'claim', kind = 'human', kind rows unbounded preceding
    )
)

select
    context_key,
    stretch,
    nullif(first_value(kind) over wake_up, 'claim') as trigger,
    first_value(is_upkeep) over wake_up as is_upkeep,
    case when turn > 0 then first_value(queue_item) over (partition by context_key, turn order by stretch) end
        as queue_item
from numbered
window wake_up as (partition by context_key, wake_up order by stretch);
