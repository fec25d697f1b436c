-- One row per model that was seen, with its standard rates at `moment`. They are null if it has no price then.
create or replace function rates_in_use(moment timestamptz)
returns table (
    model text, input float8, cache_read float8, cache_write_5m float8, cache_write_1h float8, output float8,
    fast_multiplier float8, long_context_above integer, varies_by_hour boolean, source text, listed_as text
)
language sql stable
begin atomic
    with current_price as (
        select *
        from price
        where not us_only and min_prompt_tokens = 0
            and moment >= valid_from and moment < valid_to
            and (moment at time zone 'UTC')::time >= from_time and (moment at time zone 'UTC')::time < until_time
    )

    select
        m.model,
        standard.input_rate as input,
        standard.cache_read_rate as cache_read,
        standard.cache_write_5m_rate as cache_write_5m,
        standard.cache_write_1h_rate as cache_write_1h,
        standard.output_rate as output,
        nullif(fast.input_rate / nullif(standard.input_rate, 0), 1) as fast_multiplier,
        nullif(standard.max_prompt_tokens, 2147483647) as long_context_above,
        not standard.all_day as varies_by_hour,
        standard.source,
        standard.listed_as
    from model as m
    left join current_price as standard on standard.model = m.model and not standard.fast
    left join current_price as fast on fast.model = m.model and fast.fast;
end;
