-- One row per trigger and claim of the batch. OpenRig types bare text into a seat, so a prompt is not a person's if it
-- keeps a timer's rhythm, or is as long as what a seat on the same machine has just broadcast.
create or replace view batch_event as
select
    context_key,
    own.at,
    case
        when own.kind <> 'human' then own.kind
        when timer.is_timer then 'watchdog'
        when own.chars > 0 and (
            select true from event as sent
            where sent.kind = 'broadcast' and sent.chars = own.chars
                and sent.at between own.at - interval '1 minute' and own.at
                and machine_of(sent.context_key) = machine_of(own.context_key)
            limit 1
        ) then 'agent_message'
        else 'human'
    end as kind,
    own.is_upkeep,
    own.queue_item
from (
    select batch.context_key, events.*
    from batch_context as batch
    -- As a plain join this can become a scan of all history's events, for each batch.
    cross join lateral (
        select at, kind, max(chars) as chars, bool_or(is_upkeep) as is_upkeep, max(queue_item) as queue_item
        from event
        where context_key = batch.context_key and at > batch.after and kind not in ('compaction', 'handoff', 'broadcast')
        group by at, kind
    ) as events
) as own
-- A full join can only be hashed. A nested loop would be quadratic.
full join batch_timer_prompt as timer using (context_key, at)
-- Without this, the search for a broadcast is planned and run again for each use of `kind`.
offset 0;
