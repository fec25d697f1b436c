-- One row per seat: the median and the 90th percentile of its steps' context sizes.
create or replace function context_sizes(since timestamptz, until timestamptz, only_seat text default null)
returns table (seat text, median_tokens integer, p90_tokens integer)
language sql stable parallel safe
begin atomic
    select
        seat,
        percentile_disc(0.5) within group (order by context_tokens) as median_tokens,
        percentile_disc(0.9) within group (order by context_tokens) as p90_tokens
    from charges(since, until, only_seat)
    where part = 0
    group by seat;
end;
