-- One row per context that the login has sent. It is a copy if another machine holds that context or, where the
-- context is new, its session. A / or an @ in a session's id could make it pass for another's.
select distinct on (sent.context_key)
    sent.context_key as sent_key,
    tidied.session_id,
    sent.agent_id,
    sent.machine,
    coalesce(holder.machine not in (select machine from own), false) as is_copy
from sent_context_fact as sent
cross join translate(sent.session_id, '/@', '__') as tidied (session_id)
left join lateral (
    select machine from context
    where session_id = tidied.session_id
    order by coalesce(agent_id, '') = sent.agent_id desc, agent_id nulls first
    limit 1
) as holder on true
order by sent.context_key, sent.id
