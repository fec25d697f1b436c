-- Whether Anthropic made the model. The name is the one in the price list.
create or replace function is_claude_model(listed_as text) returns boolean
language sql immutable parallel safe
return listed_as like '%claude%';
