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
