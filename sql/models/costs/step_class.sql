-- A number that is the same for steps which should cost about the same: in the same kind of thread, with the same luck
-- in the cache, and with about as much history. History leaves out the boot, so a smaller boot shows as a saving.
create or replace function step_class(is_subagent boolean, place integer, rebuilt_tokens integer, history_tokens float8)
returns integer
language sql immutable parallel safe
return is_subagent::integer * 1000
    + case when place = 1 then 100 when rebuilt_tokens > 0 then 200 else 0 end
    + floor(4 * ln(greatest(history_tokens, 0) + 20000))::integer;
