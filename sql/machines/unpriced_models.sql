-- One row per model with unpriced steps. It is in use if it took a step in the last seven days of the team's work.
select
    model,
    sum(unpriced_steps) as steps,
    max(at) as last_step_at,
    max(at) > (select max(at) from step) - interval '7 days' as is_in_use
from charge
-- The steps are read only if some model lacks a price for some time.
where unpriced_steps > 0 and exists (
    select from model
    where not exists (select from price where model = model.model and valid_from < '2023-01-01')
)
group by model
order by steps desc, model
