-- One row per dimension, name in it, and seat. Each dimension's rows sum to the period's total.
-- The seat is null for day, model, effort, project and repository: those are of the whole team.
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
            seat, machine, runtime, project, repository, day, model, effort, kind, trigger, idle,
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
        group by seat, machine, runtime, project, repository, day, model, effort, kind, trigger, idle, place, size, cause
    )

    select
        case 0
            when grouping(machine) then 'machine'
            when grouping(runtime) then 'runtime'
            when grouping(repository) then 'repository'
            when grouping(project) then 'project'
            when grouping(day) then 'day'
            when grouping(model) then 'model'
            when grouping(effort) then 'effort'
            when grouping(kind) then 'kind'
            when grouping(trigger) then 'trigger'
            when grouping(place) then 'position'
            when grouping(size) then 'context_size'
            else 'rebuild_cause'
        end as dimension,
        coalesce(
            machine, runtime, project, repository, to_char(day, 'YYYY-MM-DD'), model, effort, kind, trigger, place,
            size, cause
        ) as name,
        seat,
        sum(steps)::bigint as steps,
        coalesce(sum(cost_usd), 0) as cost_usd,
        sum(unpriced_steps)::bigint as unpriced_steps,
        sum(wake_ups)::bigint as wake_ups,
        coalesce(sum(wake_ups) filter (where idle), 0)::bigint as idle_wake_ups,
        coalesce(sum(cost_usd) filter (where idle), 0) as idle_usd,
        sum(rebuilt_tokens)::bigint as rebuilt_tokens,
        coalesce(sum(rebuild_usd), 0) as rebuild_usd
    from fine
    group by grouping sets (
        day, model, effort, project, repository,
        (seat, machine), (seat, runtime), (seat, kind), (seat, trigger), (seat, place), (seat, size), (seat, cause)
    );
end;
