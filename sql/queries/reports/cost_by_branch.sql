-- One row per repository and branch, the dearest first.
select
    branch as name,
    repository,
    sum(steps) as steps,
    sum(unpriced_steps) as unpriced_steps,
    coalesce(sum(cost_usd), 0) as cost_usd
from charges(%(start)s, %(end)s)
group by branch, repository
order by cost_usd desc, name, repository;
