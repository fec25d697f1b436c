-- One row per trigger of the batch's contexts, with the number of the wake-up that it starts.
-- A subscript would be simpler than joining this, but it walks an array of text: a minute for 30,000 triggers.
create or replace view batch_trigger as
select context_key, trigger, wake_up::integer
from batch_timeline
cross join unnest(triggers) with ordinality as numbered (trigger, wake_up);
