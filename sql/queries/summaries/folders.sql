-- One row per folder, with the branches that were worked on in it. The folder where a session began counts even if all
-- its steps ran elsewhere.
select
    worked.machine, place.project, place.remote,
    array_agg(place.branch) as branches,
    coalesce(array_agg(place.branch) filter (where is_main_branch(place.branch)), '{}') as main_branches
from (select distinct machine, project, remote, folder, branch from daily_tokens where project is not null) as worked
cross join lateral (
    values (project, remote, case when folder = '' then branch else 'unknown' end), (folder, '', branch)
) as place (project, remote, branch)
where place.project <> ''
group by worked.machine, place.project, place.remote;
