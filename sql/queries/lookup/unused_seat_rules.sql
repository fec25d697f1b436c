-- The seat rules that name no context. There are none while nothing is stored.
select rank, seat
from seat_rule
where exists (select from daily_tokens)
    and not exists (select from context where seat_source = 'rule' and seat_evidence = 'seats[' || rank || ']')
order by rank;
