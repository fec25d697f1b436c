-- One row per skill or slash command, the dearest first. Steps with none in force are left out.
select
    skill as name,
    null::text as repository,
    sum(steps) as steps,
    sum(unpriced_steps) as unpriced_steps,
    coalesce(sum(cost_usd), 0) as cost_usd
from charges(%(start)s, %(end)s)
where skill is not null
group by skill
order by cost_usd desc, name;
