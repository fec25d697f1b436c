-- One row per address of the three latest letters, of the latest week's, and of any that still waits.
select kind, key, subject, message_id, queued_at, address, state, attempts, attempted_at, reason, channel
from outbox
join delivery on outbox_id = id
where id in (select id from outbox order by id desc limit 3)
    or id in (select outbox_id from delivery where state = 'waiting')
    or id = (select max(id) from outbox where kind = 'week')
order by id desc, channel desc, address
