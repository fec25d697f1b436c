-- What a call would have saved with `shed` fewer tokens of history. Those that it paid for again in a cache rebuild
-- go first, then those that it read from the cache, then any that it sent uncached.
create or replace function shed_usd(
    shed integer, rebuilt integer, read integer, uncached integer,
    rebuild_rate float8, read_rate float8, input_rate float8
) returns float8
language sql immutable parallel safe
return case when shed = 0 then 0 else
    token_usd(least(shed, rebuilt), rebuild_rate)
    + token_usd(least(greatest(shed - rebuilt, 0), read), read_rate)
    + token_usd(least(greatest(shed - rebuilt - read, 0), uncached), input_rate)
end;
