-- The machine that holds a context, as session_facts() gives it. It also knows a context that is waiting to be derived.
create or replace function machine_of(key bigint) returns text
language sql stable
return (
    select machine from context_fact
    where context_key = key and session_id = coalesce(
        (select session_id from context where context_key = key),
        (select session_id from pending where context_key = key limit 1)
    )
    order by loaded_at, machine
    limit 1
);
