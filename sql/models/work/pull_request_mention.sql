-- One row per event that names a pull request. Where the command that opened one logged no address, the link that
-- the client wrote at the same time counts as the opening.
create or replace view pull_request_mention as
select
    e.pull_request, e.at, e.context_key, e.branch, e.repository, e.project, e.remote,
    e.branch <> 'unknown' and not is_main_branch(e.branch) as is_on_own_branch,
    e.forked_from is not null as is_in_fork,
    e.kind = 'pull_request_checked_out' as is_checkout,
    e.kind = 'pull_request_opened' or exists (
        select from work_event as opening
        where opening.context_key = e.context_key and opening.kind = 'pull_request_opened'
            and opening.pull_request is null
            and opening.at between e.at - interval '1 minute' and e.at + interval '1 minute'
    ) as is_opening
from placed_work_event as e
where e.pull_request is not null;
