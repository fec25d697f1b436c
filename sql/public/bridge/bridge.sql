-- One row per seat: the difference in its cost between two periods, split into six causes that sum to it.
-- `before` and `after` are its totals, and null where it took no step.
create or replace function bridge(
    before_start timestamptz, before_end timestamptz, after_start timestamptz, after_end timestamptz,
    only_seat text default null, without_machines text[] default null
)
returns table (
    seat text, steps_usd float8, context_usd float8, rebuilds_usd float8, new_input_usd float8,
    output_usd float8, rates_usd float8, before jsonb, after jsonb
)
language sql stable
begin atomic
    select
        seat,
        sum(split.steps_usd) as steps_usd,
        sum(split.tokens_usd) filter (where cause = 'context') as context_usd,
        sum(split.tokens_usd) filter (where cause = 'rebuilds') as rebuilds_usd,
        sum(split.tokens_usd) filter (where cause = 'new_input') as new_input_usd,
        sum(split.tokens_usd) filter (where cause = 'output') as output_usd,
        sum(split.rates_usd) as rates_usd,
        b.totals as before,
        a.totals as after
    from components(before_start, before_end, only_seat, without_machines) as b
    full join components(after_start, after_end, only_seat, without_machines) as a using (seat, component, cause)
    cross join lateral split_change(b.steps, b.tokens, b.usd, b.rate, a.steps, a.tokens, a.usd, a.rate) as split
    group by seat, b.totals, a.totals;
end;
