-- The pull requests that a changed context names and, if any events were loaded, those with other events than before.
select pull_request
from stale_context
cross join lateral (
    select pull_request from work_event where context_key = stale_context.context_key and pull_request is not null offset 0
) as named

union

select pull_request
from (
    select pull_request, count(*) as events from work_event where pull_request is not null group by pull_request
) as now
full join pull_request as stored using (pull_request)
where %s and now.events is distinct from stored.events;
