-- Changes the login's rows so that they say nothing about what another machine holds.

update sent_context_fact as fact
set session_id = placed.session_id, agent_id = placed.agent_id, machine = placed.machine
from placed
where placed.context_key = fact.context_key;

-- The client's own count of a session's cost includes the steps that the other machine holds.
delete from sent_context_fact
where kind = 'claimed_cost' and context_key in (select context_key from placed where is_copy);

-- A step is another machine's if that machine has seen it, and none of ours saw it before.
create temp table foreign_step on commit drop as
select sent.step_key
from (select distinct step_key from sent_sighting union select step_key from sent_step_mark) as sent
where (
    select not bool_or(c.machine in (select machine from own))
    from sighting as held
    join context as c using (context_key)
    where held.step_key = sent.step_key and held.remoteness < 100
);

-- The login's sighting of such a step becomes a remote copy of the stored one. It then changes nothing about the
-- step, and the new steps of a resumed session still follow on from their history. A remoteness of 100, which no
-- parser gives, marks the copy. It holds no names, since the other machine may later make its folder private.
with replaced as (
    delete from sent_sighting where step_key in (select step_key from foreign_step) returning context_key, step_key
)

insert into sent_sighting
select (
    jsonb_populate_record(
        null::sent_sighting,
        to_jsonb(held) || jsonb_build_object('context_key', r.context_key, 'remoteness', 100) || {no_names}::jsonb
    )
).*
from (select distinct context_key, step_key from replaced) as r
cross join lateral (select * from sighting where step_key = r.step_key order by remoteness, at limit 1) as held;

delete from sent_step_mark where step_key in (select step_key from foreign_step);

delete from sent_agent_report as sent
where exists (select from context where agent_id = sent.agent_id and machine not in (select machine from own))
    or exists (
        select from agent_report as held
        join context as c using (context_key)
        where held.agent_id = sent.agent_id and c.machine not in (select machine from own)
    );

-- An agent takes its type from any call with the id that it answers.
delete from sent_agent_report as sent
where source = 'call' and exists (
    select from agent_report as held
    join context as c using (context_key)
    where held.source = 'call' and held.call_id = sent.call_id and c.machine not in (select machine from own)
);

delete from sent_work_event
where identity in (
    select held.identity from work_event as held
    join context as c using (context_key)
    where c.machine not in (select machine from own)
);
