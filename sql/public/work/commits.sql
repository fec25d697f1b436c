-- One row per commit that an agent made from `since` up to `until`, however many forks repeat it.
create or replace function commits(since timestamptz, until timestamptz)
returns table (at timestamptz, seat text, machine text, runtime text, repository text, branch text, context text)
language sql stable parallel safe
begin atomic
    select distinct on (e.identity)
        e.at, c.seat, c.machine, c.runtime, c.repository, branch_name(e.branch) as branch, c.context
    from work_event as e
    join placed_context as c using (context_key)
    where e.kind = 'commit' and e.at >= since and e.at < until
    order by e.identity, c.forked_from nulls first, e.at, e.context_key;
end;
