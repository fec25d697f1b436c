-- One row per commit or mention of a pull request, with the folder, repository and branch where it happened.
create or replace view placed_work_event as
select
    e.context_key, e.at, e.kind, e.identity, e.pull_request,
    branch_name(worked_branch(e.branch, c.parent_branch)) as branch,
    c.context, c.seat, c.machine, c.runtime, c.forked_from,
    coalesce(nullif(e.folder, ''), c.project) as project,
    case when e.folder = '' then coalesce(c.remote, '') else '' end as remote,
    coalesce(r.repository, 'unknown') as repository
from work_event as e
join context as c using (context_key)
left join lateral repository_at(c.machine, c.project, c.remote, e.folder) as r on true;
