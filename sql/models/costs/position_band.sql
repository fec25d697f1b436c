-- The band of a step's position, counted from its context's start or latest compaction.
create or replace function position_band(place integer) returns text
language sql immutable parallel safe
return case
    when place <= 1 then '1'
    when place <= 10 then '2-10'
    when place <= 50 then '11-50'
    when place <= 200 then '51-200'
    when place <= 500 then '201-500'
    else '501+'
end;
