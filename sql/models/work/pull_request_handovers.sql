-- The times at which any branch moved on from one pull request to another, in order.
create or replace function pull_request_handovers() returns timestamptz[]
language sql stable parallel safe
return array(
    select distinct edge
    from branch_pull_requests
    cross join lateral unnest(edges[2:cardinality(edges) - 1]) as edge
    where cardinality(edges) > 2
    order by edge
);
