-- One row per seat and hour in which it worked: the largest context that it held.
create or replace function context_over_time(since timestamptz, until timestamptz, seats text[])
returns table (seat text, hour timestamptz, context_tokens integer)
language sql stable parallel safe
begin atomic
    select seat, date_bin('1 hour', at, since) as hour, max(context_tokens) as context_tokens
    from charges(since, until)
    where seat = any(seats)
    group by seat, hour;
end;
