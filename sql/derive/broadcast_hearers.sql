-- One row per context that may have been woken by a broadcast which one of `keys` has sent from its time in `sinces` on.
create or replace function broadcast_hearers(keys bigint[], sinces timestamptz[])
returns table (context_key bigint, since timestamptz)
language sql stable
set enable_seqscan = off
begin atomic
    select hearer.context_key, min(sent.at) as since
    from unnest(keys, sinces) as marked (context_key, since)
    join event as sent on sent.context_key = marked.context_key and sent.at >= coalesce(marked.since, '-infinity')
    join context as hearer on hearer.ended_at >= sent.at and hearer.started_at < sent.at + interval '1 hour'
    where sent.kind = 'broadcast'
    group by hearer.context_key;
end;
