-- One row for each address of the last three letters, of the latest weekly one, and of any that still waits.
with latest_week as (
    select id
    from outbox
    where kind in ('week', 'correction') and not premature
    order by key desc, id desc
    limit 1
)

select
    kind,
    key,
    subject,
    message_id,
    queued_at,
    channel,
    address,
    state,
    attempts,
    attempted_at,
    reason,
    id in (select id from latest_week) as is_latest_week
from outbox
join delivery on outbox_id = id
where id in (select id from outbox order by id desc limit 3)
    or id in (select outbox_id from delivery where state = 'waiting')
    or id in (select id from latest_week)
order by id desc, channel desc, address
