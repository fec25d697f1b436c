-- One row: the contexts of these sessions, and a period that holds all their steps.
select array_agg(context_key) as keys, min(started_at) as since, max(ended_at) + interval '1 second' as until
from context
where session_id = any(%b);
