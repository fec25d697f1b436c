-- Adds what the other_ tables say of machines and what people typed, and has their sessions derived again.

-- A session belongs to the machine that loaded it first, and one that is here already must not change hands.
update other_context_fact set loaded_at = now() where session_id in (select session_id from context_fact);

insert into pending (context_key, session_id, agent_id, reread)
select distinct context_key, session_id, agent_id, true as reread from other_context_fact;

insert into change (at, text, seat, logged_at, reported_to)
select at, text, seat, logged_at, reported_to from other_change order by id
on conflict do nothing;

insert into typed_reading (account, at, used_percent)
select account, at, used_percent from other_typed_reading
except
select account, at, used_percent from typed_reading
order by at;

-- Neither database saw the time between the other's last sync of a machine and the start of what this one saw.
insert into lost_span (machine, folder, starts_at, ends_at)
select machine, '' as folder, other.synced_at, here.seen_from
from other_machine as other
join (
    select machine, coalesce(seen_from, (select min(started_at) from context where machine = m.machine)) as seen_from
    from machine as m
) as here using (machine)
where other.synced_at < here.seen_from
on conflict do nothing;

update machine as here set
    seen_from = least(here.seen_from, other.seen_from),
    synced_at = coalesce(here.synced_at, other.synced_at)
from other_machine as other
where other.machine = here.machine;

insert into machine select * from other_machine on conflict do nothing;
insert into lost_span select * from other_lost_span on conflict do nothing;
