-- Makes the rows of daily_tokens and daily_session from one midnight up to another again. Returns the branches that
-- gained or lost a day's work in some folder, since repositories and pull requests rest on that.
create or replace function sum_days(since timestamptz, until timestamptz) returns text[]
language plpgsql
set search_path from current
set plan_cache_mode = force_custom_plan
-- The planner expects a group for each step, and would sort them all on disk. Hashing takes under half the time.
set enable_sort = off
-- After a first load there may be no statistics yet, and it would search all the contexts for each step.
set enable_nestloop = off
set jit = off
as $$
declare
    first_day date := greatest((since at time zone team_zone())::date, first_monday());
    midnights timestamptz[] := team_midnights(first_day);
    handovers timestamptz[] := pull_request_handovers();
    changed_branches text[];
begin
    delete from daily_session where at >= since and at < until;

    with removed as (
        delete from daily_tokens where at >= since and at < until
        returning day, machine, project, remote, folder, branch
    ),

    by_context as (
        select
            s.context_key, first_day + width_bucket(s.at, midnights) - 1 as day,
            width_bucket(s.at, handovers) as handover, s.login, s.folder, s.branch as logged_branch, s.effort,
            s.model, s.fast, s.us_only, p.valid_from, p.min_prompt_tokens, p.from_time,
            min(s.at) as at,
            max(s.at) as ended_at,
            max(s.prompt_tokens * (s.part = 0)::integer) as largest_context_tokens,
            count(*) filter (where s.part = 0) as steps,
            count(*) filter (where p.model is null and counts_as_unpriced(s.part, s.step_model)) as unpriced_steps,
            coalesce(sum(s.prompt_tokens) filter (where s.part = 0), 0) as context_tokens,
            sum(s.input_tokens) as input_tokens,
            sum(s.cache_read_tokens) as cache_read_tokens,
            sum(s.cache_write_tokens) as cache_write_tokens,
            sum(s.cache_write_1h_tokens) as cache_write_1h_tokens,
            sum(s.output_tokens) as output_tokens,
            sum(estimated_output(s.output_tokens, s.output_chars, s.finished)) as estimated_output_tokens,
            sum(s.searches) as searches
        from step as s
        left join lateral price_of(s.model, s.fast, s.us_only, s.at, s.prompt_tokens) as p on true
        where s.at >= since and s.at < until
        group by
            s.context_key, width_bucket(s.at, midnights), handover, s.login, s.folder, s.branch, s.effort,
            s.model, s.fast, s.us_only, p.valid_from, p.min_prompt_tokens, p.from_time
    ),

    placed as (
        select
            s.*, c.session_id, c.seat, c.machine, c.runtime, c.project, coalesce(c.remote, '') as remote, c.agent_type,
            c.is_subagent, c.login as context_login, worked_branch(s.logged_branch, c.parent_branch) as branch
        from by_context as s
        left join context as c on c.context_key = s.context_key and c.ended_at >= since and c.started_at < until
    ),

    sessions as (
        insert into daily_session (
            session_id, is_subagent, seat, machine, runtime, project, remote, folder, branch,
            at, ended_at, steps, unpriced_steps, largest_context_tokens, cost_usd
        )
        select
            session_id, is_subagent, seat, machine, runtime, project, remote, folder, branch_name(branch),
            min(at), max(ended_at), sum(steps), sum(unpriced_steps), max(largest_context_tokens),
            coalesce(sum(call_usd(
                input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, searches, input_rate, cache_read_rate,
                write_rate(cache_write_tokens, cache_write_1h_tokens, false, cache_write_5m_rate, cache_write_1h_rate),
                output_rate, search_rate
            )), 0)
        from placed
        left join price using (model, fast, us_only, valid_from, min_prompt_tokens, from_time)
        where session_id is not null
        group by day, handover, session_id, is_subagent, seat, machine, runtime, project, remote, folder, branch
    ),

    added as (
        insert into daily_tokens (
            day, seat, machine, runtime, project, remote, folder, agent_type, login, branch, effort,
            model, fast, us_only, valid_from, min_prompt_tokens, from_time,
            at, steps, unpriced_steps, context_tokens, input_tokens, cache_read_tokens, cache_write_tokens,
            cache_write_1h_tokens, output_tokens, estimated_output_tokens, searches
        )
        select
            day, seat, machine, runtime, project, remote, folder, agent_type, login_of(login, context_login),
            branch_name(branch), coalesce(nullif(effort, ''), 'unknown'),
            model, fast, us_only, valid_from, min_prompt_tokens, from_time,
            min(at), sum(steps), sum(unpriced_steps), sum(context_tokens), sum(input_tokens), sum(cache_read_tokens),
            sum(cache_write_tokens), sum(cache_write_1h_tokens), sum(output_tokens), sum(estimated_output_tokens),
            sum(searches)
        from placed
        group by
            day, handover, seat, machine, runtime, project, remote, folder, agent_type, context_login, login, branch, effort,
            model, fast, us_only, valid_from, min_prompt_tokens, from_time
        returning day, machine, project, remote, folder, branch
    )

    select array_agg(distinct branch) into changed_branches
    from ((table added except table removed) union all (table removed except table added)) as changed;
    return coalesce(changed_branches, '{}');
end;
$$;
