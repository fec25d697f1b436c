-- Until a letter has reached everybody on a channel, it follows that channel's addresses in the settings.
-- So a corrected address still gets it, and one that is added later starts with the next letter.
with so_far as (
    select address, state, lower(address) in (select lower(unnest(%(addresses)s::text[]))) as is_listed
    from delivery
    where outbox_id = %(id)s and channel = %(channel)s
),

progress as (
    select bool_and(state in ('sent', 'unconfirmed') or (state = 'dropped' and not is_listed))
        and bool_or(state <> 'dropped') as is_finished
    from so_far
),

no_longer_listed as (
    update delivery
    set state = 'dropped', reason = 'no longer in the settings'
    where outbox_id = %(id)s
        and state in ('waiting', 'refused')
        and address in (select address from so_far where not is_listed)
)

insert into delivery (outbox_id, channel, address)
select %(id)s, %(channel)s, unnest(%(addresses)s::text[])
from progress
where is_finished is not true
on conflict (outbox_id, lower(address)) do update set state = 'waiting', reason = null
where delivery.state = 'dropped'
