-- Work on a branch of the same name that lies more than 90 days from its pull requests is other work.
insert into branch_pull_requests (repository, branch, edges, pull_requests)
select
    repository,
    branch,
    team_midnight(openings[1], -90) || handovers || team_midnight(openings[cardinality(openings)], 90) as edges,
    pull_requests
from jsonb_to_recordset(%(rows)s::jsonb) as given (
    repository text, branch text, pull_requests text[], openings timestamptz[], handovers timestamptz[]
);
