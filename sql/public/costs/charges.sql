-- One row per billed call from `since` up to `until`. That is a step, or a further call billed with one,
-- where `steps` is 0. Dollars are null where the model has no price. With `priced_at`, every call
-- gets the prices of that moment.
create or replace function charges(
    since timestamptz, until timestamptz, only_seat text default null, without_machines text[] default null,
    priced_at timestamptz default null
)
returns table (
    at timestamptz, day date, week_start date, seat text, machine text, project text, agent_type text,
    is_subagent boolean, context text, context_key bigint, step_key bigint, message_id text, part integer,
    model text, effort text, version text, fast boolean, us_only boolean, kind text, actions text, trigger text,
    cycle integer, "position" integer, wake_up integer, task integer, idle boolean, starts_wake_up boolean,
    starts_task boolean, kept_warm boolean, finished boolean, gap interval, rebuild_cause text,
    is_boot boolean, boot_tokens integer, boot_read_tokens integer, steps integer, unpriced_steps integer,
    context_tokens integer, previous_prompt_tokens integer, inherited_tokens integer,
    carried_output_tokens integer, input_tokens integer, cache_read_tokens integer, cache_write_tokens integer,
    cache_write_1h_tokens integer, output_tokens integer, rebuilt_tokens integer, searches integer,
    input_rate float8, cache_read_rate float8, cache_write_rate float8, output_rate float8, search_rate float8,
    input_usd float8, cache_read_usd float8, cache_write_usd float8, output_usd float8, rebuild_usd float8,
    cost_usd float8
)
language sql stable parallel safe
begin atomic
    select
        s.at,
        (select first_monday()) + s.day_number,
        (select first_monday()) + s.day_number / 7 * 7,
        c.seat,
        c.machine,
        c.project,
        c.agent_type,
        c.is_subagent,
        c.context,
        s.context_key,
        s.step_key,
        s.message_id,
        s.part,
        s.model,
        coalesce(nullif(s.effort, ''), 'unknown') as effort,
        s.version,
        s.fast,
        s.us_only,
        s.kind,
        s.actions,
        s.trigger,
        s.cycle,
        s.position,
        s.wake_up,
        s.task,
        s.idle,
        s.starts_wake_up,
        s.starts_task,
        s.kept_warm,
        s.finished,
        s.gap,
        s.rebuild_cause,
        s.part = 0 and s.cycle = 0 and s.position = 1 and c.boot_tokens is not null as is_boot,
        c.boot_tokens,
        c.boot_read_tokens,
        s.steps,
        case
            when s.input_rate is not null then 0
            when s.part = 0 or s.step_model in (select model from price) then 1
            else 0
        end as unpriced_steps,
        s.prompt_tokens * s.steps as context_tokens,
        s.previous_prompt_tokens,
        s.inherited_tokens,
        s.carried_output_tokens,
        s.input_tokens,
        s.cache_read_tokens,
        s.cache_write_tokens,
        s.cache_write_1h_tokens,
        s.output_tokens,
        s.rebuilt_tokens,
        s.searches,
        s.input_rate,
        s.cache_read_rate,
        s.cache_write_rate,
        s.output_rate,
        s.search_rate,
        s.input_tokens * s.input_rate / 1e6 + s.searches * s.search_rate as input_usd,
        s.cache_read_tokens * s.cache_read_rate / 1e6 as cache_read_usd,
        s.cache_write_tokens * s.cache_write_rate / 1e6 as cache_write_usd,
        s.output_tokens * s.output_rate / 1e6 as output_usd,
        s.rebuilt_tokens * (s.cache_write_rate - s.cache_read_rate) / 1e6 as rebuild_usd,
        (
            s.input_tokens * s.input_rate + s.cache_read_tokens * s.cache_read_rate
            + s.cache_write_tokens * s.cache_write_rate + s.output_tokens * s.output_rate
        ) / 1e6 + s.searches * s.search_rate as cost_usd
    -- As a CTE this would keep the planner from merging the function into its callers.
    from (
        select
            s.*,
            (s.part = 0)::integer as steps,
            -- A search among midnights is ten times quicker than a change of zone for each row.
            width_bucket(s.at, (select team_midnights(first_monday()))) - 1 as day_number,
            p.input_rate,
            p.cache_read_rate,
            p.output_rate,
            p.search_rate,
            case
                when s.cache_write_tokens > 0 then p.cache_write_5m_rate
                    + (p.cache_write_1h_rate - p.cache_write_5m_rate) * s.cache_write_1h_tokens / s.cache_write_tokens
                when s.hour_cache then p.cache_write_1h_rate
                else p.cache_write_5m_rate
            end as cache_write_rate
        from step as s
        left join price as p
            on (p.model, p.fast, p.us_only) = (s.model, s.fast, s.us_only)
            and coalesce(priced_at, s.at) >= p.valid_from and coalesce(priced_at, s.at) < p.valid_to
            and s.prompt_tokens between p.min_prompt_tokens and p.max_prompt_tokens
        where s.at >= since and s.at < until
    ) as s
    -- The span adds nothing to the join but a way to skip the contexts of other weeks.
    left join context as c on c.context_key = s.context_key and c.ended_at >= since and c.started_at < until
    where (only_seat is null or c.seat = only_seat)
        and (without_machines is null or c.machine <> all(without_machines));
end;
