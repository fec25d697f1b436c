-- One row per pull request in all history, with all that its branch has cost. A filter on `opened_at` reads only
-- those pull requests' sums, which a filter on the result of pull_requests() could not do.
create or replace view pull_request_cost as
select
    opened.pull_request collate "default" as pull_request,
    opened.repository collate "default" as repository,
    opened.branch collate "default" as branch,
    (select seat from context where context_key = opened.context_key) collate "default" as seat,
    opened.opened_at, spent.steps, spent.unpriced_steps, spent.cost_usd
from pull_request as opened
cross join lateral (
    select
        coalesce(sum(steps), 0)::bigint as steps,
        coalesce(sum(unpriced_steps), 0)::bigint as unpriced_steps,
        sum(cost_usd) as cost_usd
    from daily_charge
    where branch = opened.branch and pull_request = opened.pull_request
) as spent
where opened.is_teams_work;
