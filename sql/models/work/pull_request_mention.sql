-- One row per event that names a pull request. Where the command that opened one logged no address, the link that
-- the client wrote at the same time counts as the opening.
create or replace view pull_request_mention as
select
    e.pull_request, e.at, e.context_key, branch_name(e.branch) as branch, c.repository, c.project, c.remote,
    branch_name(e.branch) <> 'unknown' and not is_main_branch(e.branch) as is_on_own_branch,
    c.forked_from is not null as is_in_fork,
    e.kind = 'pull_request_opened' or exists (
        select from work_event as opening
        where opening.context_key = e.context_key and opening.kind = 'pull_request_opened'
            and opening.pull_request is null
            and opening.at between e.at - interval '1 minute' and e.at + interval '1 minute'
    ) as is_opening
from work_event as e
join placed_context as c using (context_key)
where e.pull_request is not null;
