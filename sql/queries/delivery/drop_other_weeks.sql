update delivery
set state = 'dropped', reason = 'a later report took its place'
from outbox
where outbox_id = id and state = 'waiting' and kind in ('week', 'correction')
    and person = %(person)s and id is distinct from %(id)s
