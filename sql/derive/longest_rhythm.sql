-- How long the five prompts that show a timer may take. So a timer is known if it fires at least every six hours.
create or replace function longest_rhythm() returns interval
language sql immutable parallel safe
return interval '25 hours';
