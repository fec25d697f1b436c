-- One row per week and seat: why its cost differs from the week before.
create or replace view week_bridge as
select
    w.week_start, b.seat,
    b.steps_usd, b.context_usd, b.rebuilds_usd, b.new_input_usd, b.output_usd, b.rates_usd
from calendar_week as w
cross join lateral bridge(w.previous_starts_at, w.starts_at, w.starts_at, w.ends_at) as b;
