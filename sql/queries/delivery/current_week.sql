-- The one weekly letter that is worth sending: the latest week's, or its correction.
select id
from outbox
where kind in ('week', 'correction') and key <= %(monday)s and not premature and person = %(person)s
order by key desc, id desc
limit 1
