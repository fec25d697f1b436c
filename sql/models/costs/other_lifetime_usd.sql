-- What a call would have saved with the other cache lifetime, which may be less than nothing. `own_read_tokens` leaves
-- out the part of the boot that other sessions keep in the cache.
create or replace function other_lifetime_usd(
    hour_cache boolean, gap interval, rebuild_cause text, write_tokens integer, rebuilt_tokens integer,
    own_read_tokens integer, read_rate float8, paid_rate float8, rate_5m float8, rate_1h float8
)
returns float8
language sql immutable parallel safe
return token_usd(write_tokens, paid_rate - case when hour_cache then rate_5m else rate_1h end) + case
    when hour_cache and gap > '5 minutes' and rebuilt_tokens = 0 then -token_usd(own_read_tokens, rate_5m - read_rate)
    when not hour_cache and rebuild_cause = 'expired' and gap between '5 minutes' and '1 hour'
        then token_usd(rebuilt_tokens, rate_1h - read_rate)
    else 0
end;
