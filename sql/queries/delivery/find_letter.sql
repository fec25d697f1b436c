select
    id,
    message_id,
    steps,
    complete,
    premature,
    exists (
        select from delivery
        where outbox_id = id and (state = 'sent' or unconfirmed_attempts > 0)
    ) as reached_someone
from outbox
where kind = %(kind)s and key = %(key)s and person = %(person)s
