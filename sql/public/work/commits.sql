-- One row per commit that an agent made from `since` up to `until`, however many forks repeat it.
create or replace function commits(since timestamptz, until timestamptz)
returns table (at timestamptz, seat text, machine text, runtime text, repository text, branch text, context text)
language sql stable parallel safe
begin atomic
    select distinct on (identity) at, seat, machine, runtime, repository, branch, context
    from placed_work_event
    where kind = 'commit' and at >= since and at < until
    order by identity, forked_from nulls first, at, context_key;
end;
