-- One row per kind of piece, the dearest first. A null parameter lets all through.
select
    source, name, detail,
    sum(tokens)::bigint as tokens,
    sum(cost_usd) as cost_usd,
    sum(carried_tokens)::bigint as carried_tokens
from contents(%(since)s::timestamptz, %(until)s::timestamptz, %(seat)s, %(branch)s, %(keys)s::bigint[])
group by source, name, detail
order by round(sum(cost_usd)::numeric, 6) desc, sum(carried_tokens) desc, source, name, detail;
