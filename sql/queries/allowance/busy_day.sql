-- One row: how many whole days had work, and the cost of a busy one, which is dearer than four in five.
with by_day as (
    select sum(cost_usd) as cost_usd
    from daily_charge
    where at >= %(since)s and at < date_trunc('day', %(until)s, (select team_zone()))
    group by day
)

select count(*) as seen, percentile_disc(0.8) within group (order by cost_usd) as cost_usd
from by_day
where cost_usd > 0;
