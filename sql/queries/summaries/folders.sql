-- One row per folder, with the branches that were worked on in it.
select
    machine, project, remote,
    array_agg(branch) as branches,
    coalesce(array_agg(branch) filter (where is_main_branch(branch)), '{}') as main_branches
from (select distinct machine, project, remote, branch from daily_tokens where project is not null) as worked
group by machine, project, remote;
