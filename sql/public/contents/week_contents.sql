-- One row per week, seat and kind of piece: what filled its contexts, and what that cost.
create or replace view week_contents as
select week.week_start, held.*
from calendar_week as week
cross join lateral (
    select
        seat, source, name, detail,
        sum(tokens)::bigint as tokens,
        sum(carried_tokens)::bigint as carried_tokens,
        sum(cost_usd) as cost_usd
    from contents(week.starts_at, week.ends_at)
    group by seat, source, name, detail
) as held;
