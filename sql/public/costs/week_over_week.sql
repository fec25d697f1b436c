-- One row per week and seat that worked in it or in the week before.
create or replace view week_over_week as
select
    w.week_start,
    pair.seat,
    pair.steps,
    pair.previous_steps,
    pair.cost_usd,
    pair.previous_cost_usd,
    pair.cost_usd - pair.previous_cost_usd as change_usd,
    pair.cost_usd / nullif(pair.previous_cost_usd, 0) - 1 as change
from calendar_week as w
cross join lateral (
    select
        seat,
        coalesce(this.steps, 0) as steps,
        coalesce(previous.steps, 0) as previous_steps,
        coalesce(this.cost_usd, 0) as cost_usd,
        coalesce(previous.cost_usd, 0) as previous_cost_usd
    from totals(w.starts_at, w.ends_at, '{seat}') as this
    full join totals(w.previous_starts_at, w.starts_at, '{seat}') as previous using (seat)
) as pair;
