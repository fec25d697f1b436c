-- Warnings that need nothing more. One with no deliveries was printed, since there was no channel.
select key
from outbox
left join delivery on outbox_id = id
where kind = 'warning' and queued_at > %(now)s - interval '60 days'
group by key
having bool_or(state = 'waiting') is not true and bool_and(state = 'dropped') is not true
