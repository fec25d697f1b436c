-- One row per seat that paid beyond an account's plan, the dearest first.
select
    seat, sum(steps)::bigint as steps, sum(cost_usd) as cost_usd, sum(credits) as credits, sum(paid_usd) as paid_usd,
    is_estimate
from beyond_the_plan(%(account)s, %(machines)s, %(since)s, %(until)s)
group by seat, is_estimate
having sum(paid_usd) > 0
order by paid_usd desc, seat;
