-- Adds what this same hub has read, fetched, reported and sent, so that none of it is done again.
insert into transcript_file select * from other_transcript_file on conflict do nothing;
insert into issued_report select * from other_issued_report on conflict do nothing;
insert into allowance_warning select * from other_allowance_warning on conflict do nothing;
insert into price_list select * from other_price_list on conflict do nothing;
update model set looked_up = false;

with letter as (
    insert into outbox (kind, key, person, message_id, subject, queued_at, message, lines, steps, complete, premature)
    select kind, key, person, message_id, subject, queued_at, message, lines, steps, complete, premature
    from other_outbox
    order by id
    on conflict do nothing
    returning id, kind, key, person
)

insert into delivery (outbox_id, address, state, attempts, attempted_at, reason, channel, unconfirmed_attempts)
select letter.id, address, state, attempts, attempted_at, reason, channel, unconfirmed_attempts
from letter
join other_outbox using (kind, key, person)
join other_delivery on other_delivery.outbox_id = other_outbox.id;
