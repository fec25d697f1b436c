-- One row: what all plans cost a month. It is null if a plan that was used in the period has no fee set.
select case when bool_and(plan_usd_a_month is not null or not is_used) then sum(plan_usd_a_month) end as usd
from (
    select
        plan_usd_a_month,
        billing = 'subscription' and budget_usd is null
            and name in (select account from daily_charge where at >= %(start)s and at < %(end)s) as is_used
    from account
) as plan;
