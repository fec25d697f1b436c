-- One row per step whose context matters to a period: its own steps, and the earlier ones of the cycles that
-- were under way when it began. Only steps of the period, and of the branch if one is given, pay.
create or replace function paying_steps(
    since timestamptz, until timestamptz, only_seat text, only_branch text, only_contexts bigint[]
)
returns table (
    context_key bigint, cycle integer, "position" integer, at timestamptz, prompt_tokens integer,
    output_tokens integer, estimated_output_tokens integer, starts_wake_up boolean, changed_setup boolean,
    actions text, intake text, pays boolean, fresh_tokens integer, fresh_usd float8, read_usd float8
)
language sql stable parallel safe
begin atomic
    with own as materialized (
        select
            context_key, cycle, position, at, context_tokens as prompt_tokens, output_tokens,
            estimated_output_tokens, starts_wake_up, rebuild_cause, actions, intake,
            only_branch is null or branch = only_branch as pays,
            input_tokens + cache_write_tokens as fresh_tokens,
            coalesce(token_usd(input_tokens, input_rate) + cache_write_usd, 0) as fresh_usd,
            coalesce(cache_read_usd, 0) as read_usd
        from charges(since, until, only_seat)
        where part = 0 and (only_contexts is null or context_key = any(only_contexts))
    ),
    earlier as (
        select
            step.context_key, step.cycle, position, at, prompt_tokens, output_tokens,
            estimated_output(output_tokens, output_chars, finished) as estimated_output_tokens,
            starts_wake_up, rebuild_cause, actions, intake,
            false as pays, 0 as fresh_tokens, 0 as fresh_usd, 0 as read_usd
        from (select context_key, cycle, min(position) as first from own group by context_key, cycle) as open
        -- The limit stops the search at the cycle's first step, so a long context's earlier cycles are not read.
        cross join lateral (
            select * from step
            where context_key = open.context_key and at < since and part = 0
            order by at desc
            limit open.first - 1
        ) as step
        where step.cycle = open.cycle
    )
    select
        context_key, cycle, position, at, prompt_tokens, output_tokens, estimated_output_tokens, starts_wake_up,
        coalesce(rebuild_cause in ('model_changed', 'tools_changed', 'system_changed', 'upgraded'), false)
            as changed_setup,
        actions, intake, pays, fresh_tokens, fresh_usd, read_usd
    from (select * from own union all select * from earlier) as both_kinds;
end;
