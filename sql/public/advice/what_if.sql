-- One row per context, idleness and cause of rebuild: what each policy would have saved on those steps,
-- after the boots, handovers, summaries and cache writes that it adds. docs/report.md has the assumptions.
create or replace function what_if(
    since timestamptz, until timestamptz, only_seat text default null, compact_at integer default 200000,
    output_cut float8 default 0.3, handover integer default 2000, summary integer default 10000
)
returns table (
    seat text, context text, idle boolean, rebuild_cause text, steps bigint, cost_usd float8,
    fresh_usd float8, compact_usd float8, no_idle_usd float8, less_output_usd float8,
    rebuild_usd float8, rebuild_after_fresh_usd float8, rebuild_after_compact_usd float8,
    wake_ups bigint, restarts bigint, human_restarts bigint, inherited_tokens bigint, compactions bigint,
    largest_tokens integer
)
language sql stable parallel safe
begin atomic
    with booted as (
        -- A context whose boot is not on record gets the median of public transcripts.
        select *, coalesce(boot_tokens, 31000) as boot, coalesce(boot_read_tokens, 0) as shared,
            part = 0 and not is_subagent as applies
        from charges(since, until, only_seat)
    ),

    sized as (
        select *, greatest(compact_at - boot - summary, summary, 1) as room from booted
    ),

    replayed as (
        select
            seat, context_key, context, idle, rebuild_cause, steps, trigger, starts_wake_up, starts_task, kept_warm,
            context_tokens, inherited_tokens, carried_output_tokens, input_tokens, cache_read_tokens,
            output_tokens, rebuilt_tokens, input_rate, cache_read_rate, cache_write_rate, output_rate,
            cost_usd, boot, shared,
            case when applies then greatest(inherited_tokens - boot - handover, 0) else 0 end as fresh_shed,
            case when applies then greatest(context_tokens - boot - summary, 0) / room * room else 0 end
                as compact_shed,
            greatest(previous_prompt_tokens - boot - summary, 0) / room * room as previous_shed
        from sized
        -- Keeps the planner from copying these expressions into each of their uses below.
        offset 0
    )

    select
        seat, context, idle, rebuild_cause, sum(steps), coalesce(sum(cost_usd), 0),
        coalesce(sum(case
            when starts_task and fresh_shed > 0 then cost_usd - (
                shared * cache_read_rate
                + (context_tokens - fresh_shed - shared) * cache_write_rate
                + (output_tokens + handover) * output_rate
            ) / 1e6
            else shed_usd(
                fresh_shed, rebuilt_tokens, cache_read_tokens, input_tokens,
                cache_write_rate, cache_read_rate, input_rate
            )
        end), 0),
        coalesce(sum(
            shed_usd(
                compact_shed, rebuilt_tokens, cache_read_tokens, input_tokens,
                cache_write_rate, cache_read_rate, input_rate
            ) - case when compact_shed > previous_shed then (
                compact_at * cache_read_rate + summary * output_rate
                + (boot + summary - shared) * (cache_write_rate - cache_read_rate)
            ) / 1e6 else 0 end
        ), 0),
        coalesce(sum(case
            when idle then cost_usd
            when kept_warm and rebuilt_tokens = 0
                then -greatest(cache_read_tokens - shared, 0) * (cache_write_rate - cache_read_rate) / 1e6
        end), 0),
        coalesce(output_cut * sum(
            output_tokens * (output_rate + cache_write_rate) + carried_output_tokens * steps * cache_read_rate
        ) / 1e6, 0),
        coalesce(sum(rebuilt_tokens * (cache_write_rate - cache_read_rate)) filter (where rebuilt_tokens > 0), 0) / 1e6,
        coalesce(sum((rebuilt_tokens - fresh_shed) * (cache_write_rate - cache_read_rate))
            filter (where rebuilt_tokens > fresh_shed and not (starts_task and fresh_shed > 0)), 0) / 1e6,
        coalesce(sum((rebuilt_tokens - compact_shed) * (cache_write_rate - cache_read_rate))
            filter (where rebuilt_tokens > compact_shed), 0) / 1e6,
        count(*) filter (where starts_wake_up),
        count(*) filter (where starts_task and fresh_shed > 0),
        count(*) filter (where starts_task and fresh_shed > 0 and trigger = 'human'),
        coalesce(sum(inherited_tokens) filter (where starts_task and fresh_shed > 0), 0),
        count(*) filter (where compact_shed > previous_shed),
        max(context_tokens)
    from replayed
    group by context_key, seat, context, idle, rebuild_cause;
end;
