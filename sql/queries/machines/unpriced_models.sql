-- One row per model with unpriced steps. It is in use if it took a step in the last seven days of the team's work.
with unpriced as (
    -- The daily sums give the count and the last day, so that only that day's steps are read.
    select model, sum(unpriced_steps)::bigint as steps, max(at) as on_last_day
    from daily_tokens
    where unpriced_steps > 0
    group by model
)

select model, steps, last_step_at, last_step_at > (select max(at) from step) - interval '7 days' as is_in_use
from unpriced
cross join lateral (
    select max(at) as last_step_at
    from step
    where model = unpriced.model and at >= on_last_day and at < team_midnight(on_last_day, 1)
) as last_day
order by steps desc, model
