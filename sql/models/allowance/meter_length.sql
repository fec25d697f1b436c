-- How long a meter runs from one reset to the next. It is null for a limit that has no meter, such as a spend limit.
create or replace function meter_length(limit_type text) returns interval
language sql immutable parallel safe
return case
    when limit_type = 'five_hour' then interval '5 hours'
    when limit_type = 'seven_day' then interval '168 hours'
    when limit_type = 'thirty_day' then interval '720 hours'
    when limit_type ~ '^\d{1,7}_minute$' then split_part(limit_type, '_', 1)::integer * interval '1 minute'
end;
