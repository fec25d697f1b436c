-- The band of a context's size in tokens.
create or replace function size_band(tokens integer) returns text
language sql immutable parallel safe
return case
    when tokens < 50000 then '0-50k'
    when tokens < 100000 then '50-100k'
    when tokens < 200000 then '100-200k'
    when tokens < 500000 then '200-500k'
    else '500k+'
end;
