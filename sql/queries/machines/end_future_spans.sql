-- Ends a file's spans of drift and damage now, if they end in the future. They would spoil every later week.
-- The clock that is given may be behind, so the server's clock and the machines' syncs must agree that they do.
with clock as (
    select greatest(%(now)s, max(synced_at)) as at from machine
)

update transcript_file set
    drift_from = case when drift is not null then least(drift_from, modified_at, clock.at) end,
    drift_to = case when drift is not null then least(drift_to, modified_at, clock.at) end,
    skipped_from = case when skipped_lines > 0 then least(skipped_from, modified_at, clock.at) end,
    skipped_to = case when skipped_lines > 0 then least(skipped_to, modified_at, clock.at) end,
    modified_at = least(modified_at, clock.at)
from clock
where (drift is not null or skipped_lines > 0 or ends_torn)
    and greatest(drift_to, skipped_to, modified_at) > greatest(clock.at, now())
