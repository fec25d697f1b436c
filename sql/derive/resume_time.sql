-- The time of the last step before `since` that new evidence cannot change, or -infinity.
-- Later evidence can decide whether a wake-up was idle, so the step's wake-up must be settled as not idle.
create or replace function resume_time(key bigint, since timestamptz) returns timestamptz
language sql stable
return coalesce(
    (
        select at from step
        where context_key = key and at < since and part = 0
            and (kind not in ('wait', 'answer') or trigger in ('human', 'spawn', 'unknown'))
        order by at desc
        limit 1
    ),
    '-infinity'
);
