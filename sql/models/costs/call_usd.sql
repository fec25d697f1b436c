-- The cost formula. Rates are dollars a million tokens, and dollars a search.
create or replace function call_usd(
    input_tokens float8, cache_read_tokens float8, cache_write_tokens float8, output_tokens float8, searches float8,
    input_rate float8, cache_read_rate float8, cache_write_rate float8, output_rate float8, search_rate float8
)
returns float8
language sql immutable parallel safe
return (
    input_tokens * input_rate + cache_read_tokens * cache_read_rate
    + cache_write_tokens * cache_write_rate + output_tokens * output_rate
) / 1e6 + searches * search_rate;
