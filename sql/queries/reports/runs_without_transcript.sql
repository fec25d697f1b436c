-- One row per machine: the subagents that left no steps, with and without a token count in their parent's report.
-- `usd` prices those tokens as written to the cache once, on the parent's model. For 132 real runs that did leave their
-- steps, that gave $61 where they cost $83.
select
    machine,
    count(nullif(tokens, 0)) as reported,
    sum(tokens)::bigint as tokens,
    count(*) - count(nullif(tokens, 0)) as silent,
    coalesce(sum(token_usd(tokens, parent.cache_write_5m_rate)), 0) as usd
from unseen_runs(%(start)s, %(end)s) as run
left join lateral (
    select cache_write_5m_rate
    from (select * from step where context_key = run.parent_key and at <= run.ended_at order by at desc limit 1) as s,
        price_of(s.model, false, s.us_only, s.at, 0)
) as parent on true
where %(seats)s::text[] is null or seat = any(%(seats)s)
group by machine
order by machine;
