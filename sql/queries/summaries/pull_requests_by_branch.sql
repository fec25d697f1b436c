-- One row per repository and branch of these names, with its pull requests in the order in which they were opened.
select
    repository,
    branch,
    array_agg(pull_request order by opened_at, pull_request) as pull_requests,
    array_agg(opened_at order by opened_at) as openings
from pull_request
where branch = any(%b)
group by repository, branch;
