-- One row per day with work, with the most that any one context cost within an hour on that day.
create or replace function dearest_hours(since timestamptz, until timestamptz)
returns table (day date, cost_usd float8)
language sql stable parallel safe
begin atomic
    with by_quarter as (
        select
            context_key,
            date_bin('15 minutes', at, timestamptz '2001-01-01 00:00Z') as quarter,
            sum(cost_usd) as cost_usd
        from charges(since, until)
        group by context_key, quarter
    ),

    by_hour as (
        select
            (quarter at time zone (select team_zone()))::date as day,
            sum(cost_usd) over (
                partition by context_key order by quarter range interval '45 minutes' preceding
            ) as cost_usd
        from by_quarter
    )

    select day, max(cost_usd) as cost_usd
    from by_hour
    where cost_usd > 0
    group by day;
end;
