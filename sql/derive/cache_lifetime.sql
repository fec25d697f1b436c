-- How long a step's history stays in the cache.
create or replace function cache_lifetime(model text, is_implicit boolean, is_held_for_an_hour boolean) returns interval
language sql immutable parallel safe
return case
    when is_held_for_an_hour then interval '1 hour'
    when model like 'gpt-%' and model ~ '^gpt-(5\.[6-9]|[6-9])' then interval '30 minutes'
    when is_implicit then interval '10 minutes'
    else interval '5 minutes'
end;
