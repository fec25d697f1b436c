-- The dearest sessions that match. Finding only their ids is several times quicker. A null filter lets all through.
select session_id
from session_parts(%(since)s::timestamptz, %(until)s::timestamptz, null)
where (%(seat)s::text is null or seat = %(seat)s)
    and (%(seats)s::text[] is null or seat = any(%(seats)s))
    and (%(machine)s::text is null or machine = %(machine)s)
    and (%(runtime)s::text is null or runtime = %(runtime)s)
    and (%(repository)s::text is null or repository = %(repository)s)
    and (%(branch)s::text is null or branch = %(branch)s)
group by session_id
order by round(coalesce(sum(cost_usd), 0) * 1e6) desc, sum(steps::integer) desc, session_id
limit %(limit)s;
