-- One row per pull request opened from `since` up to `until`, with all that its branch had cost by `until`, on every
-- seat and machine. `seat` opened it. Its branch and its cost are null if it is known only from a main branch.
-- With `only_seats`, only what those seats spent counts.
create or replace function pull_requests(since timestamptz, until timestamptz, only_seats text[] default null)
returns table (
    pull_request text, repository text, branch text, seat text, opened_at timestamptz,
    steps bigint, unpriced_steps bigint, cost_usd float8
)
language sql stable
begin atomic
    with opened as materialized (
        select * from pull_request where is_teams_work and opened_at >= since and opened_at < until
    ),

    -- Whole days come from the daily sums, so that a branch's earlier weeks cost no reading of their steps.
    spent as (
        select pull_request, seat, steps, unpriced_steps, cost_usd
        from daily_charge
        where branch = any(array(select branch from opened)) and at < (select team_midnight(until))
        union all
        select last_day.pull_request, last_day.seat, last_day.steps, last_day.unpriced_steps, last_day.cost_usd
        from team_midnight(until) as midnight
        -- `offset 0` keeps this a search of the index by time. The planner cannot know `midnight`, and could
        -- otherwise read the steps of all history.
        cross join lateral (
            select pull_request, seat, steps, unpriced_steps, cost_usd from charges(midnight, until) offset 0
        ) as last_day
    )

    select
        o.pull_request, o.repository, o.branch, c.seat, o.opened_at,
        coalesce(sum(spent.steps), 0)::bigint as steps,
        coalesce(sum(spent.unpriced_steps), 0)::bigint as unpriced_steps,
        sum(spent.cost_usd) as cost_usd
    from opened as o
    left join context as c using (context_key)
    left join spent on spent.pull_request = o.pull_request and (only_seats is null or spent.seat = any(only_seats))
    group by o.pull_request, o.repository, o.branch, c.seat, o.opened_at;
end;
