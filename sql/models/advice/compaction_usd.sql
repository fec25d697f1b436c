-- What it costs to compact a context: one call that reads it from the cache and writes a summary.
create or replace function compaction_usd(context_tokens integer, summary integer, read_rate float8, output_rate float8)
returns float8
language sql immutable parallel safe
return token_usd(context_tokens, read_rate) + token_usd(summary, output_rate);
