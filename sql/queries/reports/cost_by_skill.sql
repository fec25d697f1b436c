-- One row per seat and skill or slash command. Steps with none in force are left out.
select
    seat,
    skill as name,
    null::text as repository,
    sum(steps) as steps,
    sum(unpriced_steps) as unpriced_steps,
    coalesce(sum(cost_usd), 0) as cost_usd
from charges(%(start)s, %(end)s)
where skill is not null
group by seat, skill;
