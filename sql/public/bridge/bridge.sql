-- One row per seat: the difference in its cost between two periods, split into six causes that sum to
-- it. `before` and `after` are its rows of seat_period(), and null where it took no step.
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
    select coalesce(a.seat, b.seat), causes.*, to_jsonb(b), to_jsonb(a)
    from seat_period(before_start, before_end, only_seat, without_machines) as b
    full join seat_period(after_start, after_end, only_seat, without_machines) as a on a.seat = b.seat
    cross join lateral (
        select
            sum(split.steps),
            sum(split.own) filter (where cause = 'context'),
            sum(split.own) filter (where cause = 'rebuilds'),
            sum(split.own) filter (where cause = 'new_input'),
            sum(split.own) filter (where cause = 'output'),
            sum(split.rates)
        from (
            values
                ('context', b.carried, a.carried),
                ('rebuilds', b.rebuilt, a.rebuilt),
                ('new_input', b.written, a.written),
                ('new_input', b.uncached, a.uncached),
                ('new_input', b.searched, a.searched),
                ('output', b.produced, a.produced)
        ) as component (cause, was, became)
        cross join lateral split_change(b.steps, a.steps, was, became) as split
    ) as causes;
end;
