select address, attempted_at, unconfirmed_attempts
from delivery
where outbox_id = %(id)s and channel = %(channel)s and state = 'waiting'
order by address
