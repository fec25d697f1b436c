-- One row per session of some seats in a period, with what it spent on each cause of a change in cost. Its contexts
-- are listed with the dearest first, and its seat is that of the first.
with by_context as (
    select
        session_id, context_key, seat,
        sum(steps) as steps,
        coalesce(sum(cost_usd), 0) as cost_usd,
        coalesce(sum(cache_read_usd), 0) as history_usd,
        coalesce(sum(rebuild_usd), 0) as rebuild_usd,
        coalesce(sum(input_usd + cache_write_usd - rebuild_usd), 0) as new_input_usd,
        coalesce(sum(output_usd), 0) as output_usd,
        coalesce(sum(cost_usd) filter (where fast), 0) as fast_usd
    from charges(%(since)s, %(until)s)
    where seat = any(%(seats)s)
    group by session_id, context_key, seat
)

select
    session_id,
    (array_agg(seat order by cost_usd desc, context_key))[1] as seat,
    array_agg(context_key order by cost_usd desc, context_key) as contexts,
    sum(steps)::bigint as steps,
    sum(cost_usd) as cost_usd,
    sum(history_usd) as history_usd,
    sum(rebuild_usd) as rebuild_usd,
    sum(new_input_usd) as new_input_usd,
    sum(output_usd) as output_usd,
    sum(fast_usd) as fast_usd
from by_context
group by session_id
order by round(sum(cost_usd)::numeric, 6) desc, sum(steps) desc, session_id;
