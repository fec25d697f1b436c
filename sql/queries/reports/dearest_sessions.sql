-- The dearest sessions that match. A null parameter lets all through.
select *
from session_costs(
    %(since)s::timestamptz, %(until)s::timestamptz, %(seat)s, %(machine)s, %(runtime)s, %(repository)s, %(branch)s,
    only_sessions => %(sessions)s::text[], only_seats => %(seats)s::text[]
)
order by round(cost_usd::numeric, 6) desc, steps desc, session_id
limit %(limit)s;
