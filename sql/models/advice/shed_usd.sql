-- What a call would have saved with `shed` tokens less of history: first those that it rebuilt, then
-- those that it read, then any that it sent uncached.
create or replace function shed_usd(
    shed integer, rebuilt integer, read integer, uncached integer,
    write_rate float8, read_rate float8, input_rate float8
) returns float8
language sql immutable parallel safe
return case when shed = 0 then 0 else (
    least(shed, rebuilt) * write_rate
    + least(greatest(shed - rebuilt, 0), read) * read_rate
    + least(greatest(shed - rebuilt - read, 0), uncached) * input_rate
) / 1e6 end;
