-- The tokens of a step's first piece of intake. A client may log more than it sent, so they are at most the `growth`
-- of the context.
create or replace function large_result(intake text, growth integer) returns integer
language sql immutable parallel safe
return least(tokens_in(split_part(intake, E'\t', 1)::integer)::integer, growth);
