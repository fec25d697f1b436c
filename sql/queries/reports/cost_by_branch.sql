-- One row per seat, repository and branch.
select
    seat,
    branch as name,
    repository,
    sum(steps) as steps,
    sum(unpriced_steps) as unpriced_steps,
    coalesce(sum(cost_usd), 0) as cost_usd
from charges(%(start)s, %(end)s)
group by seat, branch, repository;
