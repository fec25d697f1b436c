-- One row per machine: the subagents that left no steps, with and without a token count in their parent's report.
select
    machine,
    count(tokens) as reported,
    sum(tokens)::bigint as tokens,
    count(*) - count(tokens) as silent
from unseen_runs(%(start)s, %(end)s)
where %(seats)s::text[] is null or seat = any(%(seats)s)
group by machine
order by machine;
