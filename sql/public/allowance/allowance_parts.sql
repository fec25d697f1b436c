-- One row per seat, day, model, context and hour; `part` says which, and each of them adds up to the `total` row.
-- A dollar spent from the nth of `edges` on takes the nth of `rates` in points. Steps are chosen as in allowance_spend.
create or replace function allowance_parts(
    machines text[], with_fast boolean, since timestamptz, until timestamptz, edges timestamptz[], rates float8[],
    only_account text default null
)
returns table (
    part text, seat text, day date, model text, context text, hour timestamptz,
    steps bigint, cost_usd float8, points float8, fast_usd float8, unpriced_steps bigint, cost_rank bigint
)
language sql stable parallel safe
begin atomic
    -- Summing by quarter of an hour first leaves few rows to move into the team's time zone.
    with cell as (
        select
            seat,
            model,
            context,
            date_bin('15 minutes', at, timestamptz '2001-01-01 00:00Z') as quarter,
            width_bucket(at, edges) as span,
            with_fast or not fast as counts,
            sum(steps) as steps,
            sum(cost_usd) as cost_usd,
            sum(unpriced_steps) as unpriced_steps
        from charges(since, until)
        where (machines is null or machine collate "C" = any(machines))
            and coalesce(account = only_account, only_account is null)
        group by seat, model, context, quarter, span, counts
    ),

    placed as (
        select
            *,
            (quarter at time zone (select team_zone()))::date as day,
            date_trunc('hour', quarter, (select team_zone())) as hour
        from cell
    ),

    summed as (
        select
            case
                when context is not null then 'context'
                when seat is not null then 'seat'
                when day is not null then 'day'
                when model is not null then 'model'
                when hour is not null then 'hour'
                else 'total'
            end as part,
            seat,
            day,
            model,
            context,
            hour,
            coalesce(sum(steps) filter (where counts), 0)::bigint as steps,
            coalesce(sum(cost_usd) filter (where counts), 0) as cost_usd,
            coalesce(sum(cost_usd * rates[span]) filter (where counts), 0) as points,
            coalesce(sum(cost_usd) filter (where not counts), 0) as fast_usd,
            coalesce(sum(unpriced_steps) filter (where counts), 0)::bigint as unpriced_steps
        from placed
        group by grouping sets ((seat), (day), (model), (seat, context), (hour), ())
    )

    select
        part, seat, day, model, context, hour, steps, cost_usd, points, fast_usd, unpriced_steps,
        row_number() over (partition by part order by cost_usd desc, seat, model, context, hour) as cost_rank
    from summed;
end;
