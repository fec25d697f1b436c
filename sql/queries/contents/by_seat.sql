-- One row per seat and kind of piece, the dearest first.
select
    seat, source, name, detail,
    sum(tokens)::bigint as tokens,
    sum(carried_tokens)::bigint as carried_tokens,
    sum(cost_usd) as cost_usd
from contents(%s, %s, %s)
group by seat, source, name, detail
order by cost_usd desc, seat, source, name, detail;
