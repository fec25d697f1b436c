-- The dearest sessions that match, over whole days. Finding only their ids is several times quicker.
-- A null filter lets all through.
select session_id
from daily_session as d
left join lateral repository_at(d.machine, d.project, d.remote, d.folder) as r on true
where at >= %(since)s::timestamptz and at < %(until)s::timestamptz
    and (%(seat)s::text is null or seat = %(seat)s)
    and (%(seats)s::text[] is null or seat = any(%(seats)s))
    and (%(machine)s::text is null or machine = %(machine)s)
    and (%(runtime)s::text is null or runtime = %(runtime)s)
    and (%(repository)s::text is null or coalesce(repository, 'unknown') = %(repository)s)
    and (%(branch)s::text is null or branch = %(branch)s)
group by session_id
order by round(sum(cost_usd) * 1e6) desc, sum(steps) desc, session_id
limit %(limit)s;
