-- The mean rate of a call's cache writes. With no writes, it is the rate of the cache that the context was using.
create or replace function write_rate(
    write_tokens float8, write_1h_tokens float8, hour_cache boolean, rate_5m float8, rate_1h float8
)
returns float8
language sql immutable parallel safe
return case
    when write_tokens > 0 then rate_5m + (rate_1h - rate_5m) * write_1h_tokens / write_tokens
    when hour_cache then rate_1h
    else rate_5m
end;
