-- One row per queue item and seat. An item that only ever woke a seat for nothing is left out.
select chain, queue_item, seat, steps, unpriced_steps, cost_usd
from (
    select
        chain, queue_item, seat,
        sum(steps) as steps,
        sum(unpriced_steps) as unpriced_steps,
        coalesce(sum(cost_usd), 0) as cost_usd,
        bool_and(bool_and(idle)) over (partition by queue_item) as is_idle
    from charges(%(start)s, %(end)s)
    -- Most teams have no queue, and this spares them the pricing of every step.
    where exists (select from step where at >= %(start)s and at < %(end)s and queue_item <> '')
        and queue_item is not null
    group by chain, queue_item, seat
) as shares
where not is_idle
order by queue_item, seat;
