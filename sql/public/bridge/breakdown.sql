-- One row per dimension, name in it, and seat. Each dimension's rows sum to the period's total.
-- The seat is null for day, model, effort, project: those are of the whole team.
create or replace function breakdown(since timestamptz, until timestamptz, only_seat text default null)
returns table (
    dimension text, name text, seat text, steps bigint, cost_usd float8, unpriced_steps bigint,
    wake_ups bigint, idle_wake_ups bigint, idle_usd float8,
    rebuilt_tokens bigint, rebuild_usd float8
)
language sql stable parallel safe
begin atomic
    with fine as (
        select
            seat, machine, project, day, model, effort, kind, trigger, idle,
            position_band(position) as place,
            size_band(context_tokens) as size,
            coalesce(rebuild_cause, '') as cause,
            sum(steps) as steps,
            sum(cost_usd) as cost_usd,
            sum(unpriced_steps) as unpriced_steps,
            count(*) filter (where starts_wake_up) as wake_ups,
            sum(rebuilt_tokens) as rebuilt_tokens,
            sum(rebuild_usd) as rebuild_usd
        from opaque_charges(since, until, only_seat)
        group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
    )

    select
        case 0
            when grouping(machine) then 'machine'
            when grouping(project) then 'project'
            when grouping(day) then 'day'
            when grouping(model) then 'model'
            when grouping(effort) then 'effort'
            when grouping(kind) then 'kind'
            when grouping(trigger) then 'trigger'
            when grouping(place) then 'position'
            when grouping(size) then 'context_size'
            else 'rebuild_cause'
        end,
        coalesce(machine, project, to_char(day, 'YYYY-MM-DD'), model, effort, kind, trigger, place, size, cause),
        seat,
        sum(steps)::bigint,
        coalesce(sum(cost_usd), 0),
        sum(unpriced_steps)::bigint,
        sum(wake_ups)::bigint,
        coalesce(sum(wake_ups) filter (where idle), 0)::bigint,
        coalesce(sum(cost_usd) filter (where idle), 0),
        sum(rebuilt_tokens)::bigint,
        coalesce(sum(rebuild_usd), 0)
    from fine
    group by grouping sets (
        day, model, effort, project,
        (seat, machine), (seat, kind), (seat, trigger), (seat, place), (seat, size), (seat, cause)
    );
end;
