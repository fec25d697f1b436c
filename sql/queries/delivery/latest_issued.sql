select
    week_start,
    exists (select from outbox where kind = 'week' and key = to_char(week_start, 'YYYY-MM-DD')) as queued
from issued_report
where week_start <= %(monday)s
order by week_start desc
limit 1
