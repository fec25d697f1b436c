-- One row per context that derive_steps() is working on. Its steps up to `after` stay as they are.
create or replace view batch_context as
select context_key, after
from unnest(
    current_setting('seatmeter.batch_keys')::bigint[],
    current_setting('seatmeter.batch_afters')::timestamptz[]
) as batch (context_key, after);
