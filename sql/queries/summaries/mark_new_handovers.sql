-- A row of daily sums lies within one pull request, so the day of each handover that is new must be summed again.
insert into stale_span (starts_at, ends_at)
select at as starts_at, at as ends_at
from unnest(pull_request_handovers()) as at
where at <> all(%(known)s);
