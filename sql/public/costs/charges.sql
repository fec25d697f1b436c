-- One row per billed call from `since` up to `until`. That is a step or, where `steps` is 0, a compaction or a
-- further call billed with a step. Dollars are null where the model has no price. With `priced_at`, every call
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
    cost_usd float8, runtime text, account text, login text, repository text, branch text, pull_request text,
    skill text, session_id text, output_chars integer, estimated_output_tokens integer, implicit_cache boolean,
    hour_cache boolean, cache_write_5m_rate float8, cache_write_1h_rate float8, rebuild_rate float8,
    intake text, likely_boot_tokens integer, queue_item text, chain text
)
language sql stable parallel safe
begin atomic
    select
        s.at,
        (select first_monday()) + placed.day_number as day,
        (select first_monday()) + placed.day_number / 7 * 7 as week_start,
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
        (s.part = 0)::integer as steps,
        (p.model is null and counts_as_unpriced(s.part, s.step_model))::integer as unpriced_steps,
        s.prompt_tokens * (s.part = 0)::integer as context_tokens,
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
        p.input_rate,
        p.cache_read_rate,
        cache_write_rate,
        p.output_rate,
        p.search_rate,
        token_usd(s.input_tokens, p.input_rate) + s.searches * p.search_rate as input_usd,
        token_usd(s.cache_read_tokens, p.cache_read_rate) as cache_read_usd,
        token_usd(s.cache_write_tokens, cache_write_rate) as cache_write_usd,
        token_usd(s.output_tokens, p.output_rate) as output_usd,
        token_usd(s.rebuilt_tokens, rebuild_rate - p.cache_read_rate) as rebuild_usd,
        call_usd(
            s.input_tokens, s.cache_read_tokens, s.cache_write_tokens, s.output_tokens, s.searches,
            p.input_rate, p.cache_read_rate, cache_write_rate, p.output_rate, p.search_rate
        ) as cost_usd,
        c.runtime,
        a.account,
        placed.login,
        coalesce(r.repository, 'unknown') as repository,
        branch_name(worked_branch(s.branch, c.parent_branch)) as branch,
        b.pull_requests[width_bucket(s.at, b.edges)] as pull_request,
        nullif(s.skill, '') as skill,
        c.session_id,
        s.output_chars,
        estimated_output(s.output_tokens, s.output_chars, s.finished) as estimated_output_tokens,
        s.implicit_cache,
        s.hour_cache,
        p.cache_write_5m_rate,
        p.cache_write_1h_rate,
        rebuild_rate,
        s.intake,
        c.likely_boot_tokens,
        placed.queue_item,
        coalesce(q.chain, placed.queue_item) as chain
    -- There is no CTE here, so the planner merges this into its caller and skips the columns that it does not use.
    from step as s
    left join lateral price_of(s.model, s.fast, s.us_only, coalesce(priced_at, s.at), s.prompt_tokens) as p on true
    -- Every step lies within its context's span. Saying so lets the planner skip the contexts of other weeks.
    left join context as c on c.context_key = s.context_key and c.ended_at >= since and c.started_at < until
    left join lateral repository_at(c.machine, c.project, c.remote, s.folder) as r on true
    left join branch_pull_requests as b on (b.repository, b.branch) = (r.repository, worked_branch(s.branch, c.parent_branch))
    cross join lateral (
        select
            -- A search among midnights is ten times quicker than a change of zone for each row.
            width_bucket(s.at, (select team_midnights(first_monday()))) - 1 as day_number,
            login_of(s.login, c.login) as login,
            coalesce(nullif(s.queue_item, ''), c.parent_queue_item) as queue_item,
            write_rate(
                s.cache_write_tokens, s.cache_write_1h_tokens, s.hour_cache, p.cache_write_5m_rate, p.cache_write_1h_rate
            ) as cache_write_rate
    ) as placed
    cross join lateral (
        select case when s.implicit_cache then p.input_rate else cache_write_rate end as rebuild_rate
    ) as rebuilt
    left join account_of as a on (a.runtime, a.machine, a.login) = (c.runtime, c.machine, placed.login)
    left join queue_chain as q on q.queue_item = placed.queue_item
    where s.at >= since and s.at < until
        and (only_seat is null or c.seat = only_seat)
        and (without_machines is null or c.machine <> all(without_machines));
end;
