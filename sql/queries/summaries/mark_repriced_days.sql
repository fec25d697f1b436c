-- Marks each model's days, from its first to its last, to be summed again.
insert into stale_span (starts_at, ends_at)
select team_midnight(min(at)) as starts_at, team_midnight(max(at), 1) as ends_at
from daily_tokens
where model = any(%(models)s)
group by model;
