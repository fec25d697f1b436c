-- The name under which a limit's stops are counted, such as five_hour or seven_day_opus.
create or replace function limit_key(limit_type text, limit_name text) returns text
language sql immutable parallel safe
return case
    when limit_name <> '' and limit_type in ('model', 'seven_day') then 'seven_day_' || lower(limit_name)
    else limit_type
end;
