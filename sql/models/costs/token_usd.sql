-- What so many tokens cost at a rate in dollars a million.
create or replace function token_usd(tokens float8, rate float8) returns float8
language sql immutable parallel safe
return tokens * rate / 1e6;
