-- One row: the latest complete sync of a machine that the hub reads, or else the latest push.
select
    coalesce(max(synced_at) filter (where not pushes), max(synced_at)) as at,
    count(synced_at) filter (where not pushes) = 0 as is_pushed
from machine
where not retired;
