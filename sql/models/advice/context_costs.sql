-- One row per context: its cost in the period, and how much of that went on its boot and on its output.
create or replace function context_costs(since timestamptz, until timestamptz)
returns table (
    context_key bigint, seat text, steps bigint, unpriced_steps bigint, cost_usd float8, boot_usd float8,
    output_usd float8, placeholder_usd float8, steps_without_output bigint
)
language sql stable parallel safe
begin atomic
    select
        context_key,
        seat,
        sum(steps) as steps,
        sum(unpriced_steps) as unpriced_steps,
        coalesce(sum(cost_usd), 0) as cost_usd,
        coalesce(sum((cost_usd - output_usd) * least(boot_or_median(likely_boot_tokens), context_tokens) / context_tokens)
            filter (where context_tokens > 0), 0) as boot_usd,
        coalesce(sum(output_usd) filter (where kind <> 'compaction'), 0) as output_usd,
        -- The output that placeholder counts leave out of the cost, and the steps with no length to estimate it from.
        coalesce(sum(token_usd(estimated_output_tokens - output_tokens, output_rate)), 0) as placeholder_usd,
        count(*) filter (where steps = 1 and not finished and output_chars = 0) as steps_without_output
    from charges(since, until)
    group by context_key, seat;
end;
