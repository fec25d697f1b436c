-- The model that the what-if tries in place of this one: the next size down from the same maker, or null.
-- Claude models from 4.7 on count more tokens for the same text, so each is paired with one that counts alike.
create or replace function cheaper_model(model text) returns text
language sql immutable parallel safe
return case
    when model ~ 'opus-4(-[0156]\M|-20)' then 'claude-sonnet-4-6'
    when model ~ 'opus-4' then 'claude-sonnet-5'
    when model ~ 'opus|fable' then 'claude-sonnet-5-6'
    when model ~ 'mini|nano|luna|terra' then null
    when model ~ 'gpt-5' then 'gpt-5.4-mini'
    when model ~ 'gpt-6' then 'gpt-6.1-terra'
end;
