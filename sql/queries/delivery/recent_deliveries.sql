-- One row for each address of the last three letters, of each reader's latest weekly one, and of any that still waits.
with latest_week as (
    select distinct on (person) id
    from outbox
    where kind in ('week', 'correction')
        and key = (select max(key) from outbox where kind in ('week', 'correction') and not premature)
    order by person, id desc
)

select
    kind,
    key,
    person,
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
