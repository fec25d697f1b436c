-- One row per week, repository, branch and pull request.
create or replace view branch_week as
select w.week_start, b.repository, b.branch, b.pull_request, b.steps, b.unpriced_steps, b.cost_usd
from calendar_week as w
cross join lateral (
    select
        repository, branch, pull_request,
        sum(steps)::bigint as steps,
        sum(unpriced_steps)::bigint as unpriced_steps,
        coalesce(sum(cost_usd), 0) as cost_usd
    from daily_charge
    where at >= w.starts_at and at < w.ends_at
    group by repository, branch, pull_request
) as b;
