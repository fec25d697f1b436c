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
-- step, and the new steps of a resumed session still follow on from their history.
with replaced as (
    delete from sent_sighting where step_key in (select step_key from foreign_step) returning context_key, step_key
)

insert into sent_sighting
select (
    jsonb_populate_record(
        null::sent_sighting, to_jsonb(held) || jsonb_build_object('context_key', r.context_key, 'remoteness', 100)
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

delete from sent_work_event
where identity in (
    select held.identity from work_event as held
    join context as c using (context_key)
    where c.machine not in (select machine from own)
);

-- Tells derive what to look at. A context is derived whole if a file of it was read again.
insert into pending (context_key, session_id, reread, since)
select
    placed.context_key,
    placed.session_id,
    again.reread,
    case
        when not again.reread and placed.context_key not in (select context_key from sent_step_mark) then earliest.at
    end as since
from placed
left join (
    select context_key, min(at) as at
    from (
        select context_key, at from sent_sighting
        union all
        select context_key, at from sent_event
        union all
        select context_key, at from sent_work_event
    ) as timed
    group by context_key
) as earliest using (context_key)
join (select context_key, max(parser_version) as version from sent_context_fact group by 1) as sent using (context_key)
cross join lateral (
    select placed.context_key in (select context_key from sent_pending where reread) or exists (
        select from context_fact
        where session_id = placed.session_id and context_key = placed.context_key
            and kind = 'cwd' and parser_version < sent.version
    ) as reread
) as again;

insert into pending (agent_id) select distinct agent_id from sent_agent_report where agent_id is not null;
