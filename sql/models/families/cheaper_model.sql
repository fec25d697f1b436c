-- The model that the what-if tries in place of this one: the next size down from the same maker, or null.
-- Each is paired with one that counts the same tokens for a text.
create or replace function cheaper_model(model text) returns text
language sql immutable parallel safe
return case
    when model ~ 'opus-4' and has_old_tokenizer(model) then 'claude-sonnet-4-6'
    when model ~ 'opus-4' then 'claude-sonnet-5'
    when model ~ 'opus|fable' then 'claude-sonnet-5-6'
    when model ~ 'mini|nano|luna|terra' then null
    when model ~ 'gpt-5' then 'gpt-5.4-mini'
    when model ~ 'gpt-6' then 'gpt-6.1-terra'
end;
