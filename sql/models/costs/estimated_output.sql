-- A response that never logged its end may hold a placeholder for its output. Finished ones run at about three
-- characters a token, so its length gives an estimate.
create or replace function estimated_output(output_tokens integer, output_chars integer, finished boolean)
returns integer
language sql immutable parallel safe
return case when finished then output_tokens else greatest(output_tokens, output_chars / 3) end;
