-- The time of the earliest prompt that a context's prompts from `since` on can show to have come from a timer.
create or replace function earliest_like_prompt(key bigint, since timestamptz) returns timestamptz
language sql stable
return (
    select min(earlier.at)
    from (
        select distinct chars from event where context_key = key and at >= since and kind = 'human' and chars >= 4
    ) as new
    cross join lateral (
        select distinct at from event
        where context_key = key and at < since and at > since - longest_rhythm() and kind = 'human' and chars = new.chars
        order by at desc
        limit 4
    ) as earlier
);
