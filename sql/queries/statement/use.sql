-- One row per account, way of billing, seat and repository, with the list price of its work over some whole days.
select
    account, billing, seat, repository,
    sum(steps)::bigint as steps,
    sum(unpriced_steps)::bigint as unpriced_steps,
    coalesce(sum(cost_usd), 0) as cost_usd
from daily_charge
where at >= %(start)s and at < %(end)s
group by account, billing, seat, repository;
