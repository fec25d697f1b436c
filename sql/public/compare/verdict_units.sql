-- One row per start, seat and unit: the unit's steps from that start up to `until`, at the prices of
-- `priced_at`. A unit is one compaction cycle of a context, with the subagents that it started.
-- `starts` must ascend. Null `seats` means all. Steps with no price are only counted, in `unpriced_steps`.
-- `matches` groups its working steps, each row as {step_class(), input rate, 1 for the hour's cache, dollars, steps}.
create or replace function verdict_units(
    starts timestamptz[], until timestamptz, priced_at timestamptz, seats text[] default null
)
returns table (
    start timestamptz, seat text, context text, cycle integer,
    cost_usd float8, working_steps bigint, working_wake_ups bigint, steps bigint, unpriced_steps bigint,
    context_tokens bigint, matches float8[]
)
language sql stable parallel safe
begin atomic
    with recursive cycles as materialized (
        select
            width_bucket(at, starts) as span,
            context_key,
            cycle,
            case when part = 0 and not idle then
                step_class(is_subagent, position, rebuilt_tokens, context_tokens - boot_or_median(likely_boot_tokens))
            end as class,
            input_rate,
            hour_cache,
            coalesce(sum(cost_usd), 0) as cost_usd,
            count(cost_usd) filter (where part = 0 and not idle) as working_steps,
            count(cost_usd) filter (where starts_wake_up and not idle) as working_wake_ups,
            sum(steps) as steps,
            count(*) filter (where part = 0 and cost_usd is null) as unpriced_steps,
            sum(context_tokens) as context_tokens
        from charges(starts[1], until, priced_at => priced_at)
        where seats is null or seat = any(seats)
        group by span, context_key, cycle, class, input_rate, hour_cache
    ),

    -- Each context, then its parents, up to the first that is no subagent. Each `offset 0` makes its subquery an
    -- index lookup, in place of a scan of all the contexts ever stored.
    lineage as (
        select c.context_key, c.seat, c.session_id, c.started_at, c.is_subagent,
            c.context_key as head_key, c.context as head, c.parent_key, not c.is_subagent as is_head
        from (select distinct context_key from cycles) as seen
        cross join lateral (select * from context where context_key = seen.context_key offset 0) as c
        union
        select l.context_key, l.seat, l.session_id, l.started_at, l.is_subagent,
            c.context_key, c.context, c.parent_key, not c.is_subagent
        from lineage as l
        cross join lateral (select * from context where context_key = l.parent_key offset 0) as c
        where not l.is_head
    ),

    -- Subagents whose parent left no transcript are one unit, under their session's id.
    placed as materialized (
        select distinct on (context_key)
            context_key,
            seat,
            is_subagent,
            case when is_head then head else session_id end as head,
            case when is_subagent then (
                select count(distinct at)::integer from event
                where event.context_key = head_key and kind = 'compaction' and at <= started_at
            ) end as head_cycle
        from lineage
        order by context_key, is_head desc, head_key
    )

    select
        starts[first_span] as start,
        p.seat,
        p.head as context,
        coalesce(p.head_cycle, c.cycle) as cycle,
        sum(c.cost_usd) as cost_usd,
        sum(c.working_steps) as working_steps,
        coalesce(sum(c.working_wake_ups) filter (where not p.is_subagent), 0) as working_wake_ups,
        sum(c.steps) as steps,
        sum(c.unpriced_steps) as unpriced_steps,
        sum(c.context_tokens) as context_tokens,
        array_agg(array[c.class, c.input_rate, c.hour_cache::integer, c.cost_usd, c.working_steps])
            filter (where c.working_steps > 0) as matches
    from cycles as c
    -- Every cycle has its context. A full join only keeps the planner from a nested loop.
    full join placed as p on p.context_key = c.context_key
    cross join lateral generate_series(1, coalesce(c.span, 0)) as first_span
    group by first_span, p.seat, p.head, coalesce(p.head_cycle, c.cycle);
end;
