-- One row per seat and week.
create or replace view seat_week as
select
    w.week_start,
    t.seat,
    t.steps,
    t.input_tokens,
    t.cache_read_tokens,
    t.cache_write_tokens,
    t.output_tokens,
    t.cost_usd,
    t.unpriced_steps,
    t.cost_usd / nullif(t.steps - t.unpriced_steps, 0) as cost_per_step_usd,
    t.context_tokens / nullif(t.steps, 0) as context_per_step_tokens
from calendar_week as w
cross join lateral totals(w.starts_at, w.ends_at, '{seat}') as t;
