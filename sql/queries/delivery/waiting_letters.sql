select id
from outbox
where kind = any(%(kinds)s) and person = %(person)s and id in (select outbox_id from delivery where state = 'waiting')
order by id
