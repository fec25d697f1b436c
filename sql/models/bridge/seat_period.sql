-- One row per seat: its totals for a period, and the components that the bridge compares.
-- `wake_ups` are the seat's own, without its subagents' spawns.
-- A component is its tokens, their dollars, and the mean rate of the calls that had any.
create or replace function seat_period(
    since timestamptz, until timestamptz, only_seat text default null, without_machines text[] default null
)
returns table (
    seat text, steps bigint, input_tokens bigint, cache_read_tokens bigint, cache_write_tokens bigint,
    output_tokens bigint, cost_usd float8, unpriced_steps bigint, context_tokens bigint,
    wake_ups bigint, unfinished_steps bigint,
    input_usd float8, cache_read_usd float8, cache_write_usd float8, output_usd float8,
    carried float8[], rebuilt float8[], written float8[], uncached float8[], searched float8[], produced float8[]
)
language sql stable parallel safe
begin atomic
    with by_rate as (
        select
            seat, input_rate, cache_read_rate, output_rate, search_rate,
            sum(steps) as steps,
            sum(unpriced_steps) as unpriced_steps,
            sum(context_tokens) as context_tokens,
            count(*) filter (where starts_wake_up and not is_subagent) as wake_ups,
            count(*) filter (where not finished and part = 0) as unfinished_steps,
            sum(input_tokens) as input,
            sum(cache_read_tokens) as read,
            sum(cache_write_tokens) as write,
            sum(output_tokens) as output,
            sum(rebuilt_tokens) as rebuilt,
            sum(searches) as searches,
            sum(cache_write_usd) as cache_write_usd,
            sum(rebuild_usd) as rebuild_usd,
            count(*) as calls,
            count(*) filter (where rebuilt_tokens > 0) as rebuilds,
            count(*) filter (where cache_write_tokens > rebuilt_tokens) as writes,
            sum(cache_write_rate - cache_read_rate) filter (where rebuilt_tokens > 0) as rebuild_rates,
            sum(cache_write_rate) filter (where cache_write_tokens > rebuilt_tokens) as write_rates
        from charges(since, until, only_seat, without_machines)
        group by seat, input_rate, cache_read_rate, output_rate, search_rate
    )

    select
        seat, sum(steps), sum(input), sum(read), sum(write), sum(output),
        coalesce(sum(
            (input * input_rate + read * cache_read_rate + output * output_rate) / 1e6
            + cache_write_usd + searches * search_rate
        ), 0),
        sum(unpriced_steps), sum(context_tokens), sum(wake_ups), sum(unfinished_steps),
        coalesce(sum(input * input_rate / 1e6 + searches * search_rate), 0),
        coalesce(sum(read * cache_read_rate / 1e6), 0),
        coalesce(sum(cache_write_usd), 0),
        coalesce(sum(output * output_rate / 1e6), 0),
        array[
            sum(read + rebuilt), sum((read + rebuilt) * cache_read_rate / 1e6),
            sum(calls * cache_read_rate) / sum(calls)
        ],
        array[sum(rebuilt), sum(rebuild_usd), sum(rebuild_rates) / nullif(sum(rebuilds), 0)],
        array[
            sum(write - rebuilt), sum(cache_write_usd - rebuild_usd - rebuilt * cache_read_rate / 1e6),
            sum(write_rates) / nullif(sum(writes), 0)
        ],
        array[sum(input), sum(input * input_rate / 1e6), sum(calls * input_rate) / sum(calls)],
        array[sum(searches), sum(searches * search_rate), sum(calls * search_rate) / sum(calls)],
        array[sum(output), sum(output * output_rate / 1e6), sum(calls * output_rate) / sum(calls)]
    from by_rate
    group by seat;
end;
