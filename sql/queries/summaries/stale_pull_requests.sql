-- The pull requests to work out again: those that a changed context names and, if the parameter says that events
-- were loaded, those whose number of events has changed.
select pull_request
from stale_context
-- `offset 0` keeps this a look-up for each changed context, where a join could read the events of all history.
cross join lateral (
    select pull_request from work_event
    where context_key = stale_context.context_key and pull_request is not null
    offset 0
) as named

union

select pull_request
from (
    select pull_request, count(*) as events from work_event where pull_request is not null group by pull_request
) as now
full join pull_request as stored using (pull_request)
where %s and now.events is distinct from stored.events;
