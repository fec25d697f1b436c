-- One row per folder in which pull requests were opened, with the repository that most of them were opened in.
select machine, project, remote, mode() within group (order by split_part(pull_request, '#', 1)) as repository
from placed_work_event
where kind = 'pull_request_opened' and pull_request is not null
group by machine, project, remote
order by machine, project, remote;
