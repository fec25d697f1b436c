-- One row per session with a call from `since` up to `until`, its subagents included. A null filter lets all through.
-- The seat, repository, branch and pull request are those on which it spent the most.
create or replace function session_costs(
    since timestamptz, until timestamptz, only_seat text default null, only_machine text default null,
    only_runtime text default null, only_repository text default null, only_branch text default null,
    only_contexts bigint[] default null, only_sessions text[] default null, only_seats text[] default null
)
returns table (
    session_id text, seat text, machine text, runtime text, project text, repository text, branch text,
    pull_request text, started_at timestamptz, ended_at timestamptz, steps bigint, unpriced_steps bigint,
    cost_usd float8, largest_context_tokens integer
)
language sql stable parallel safe
begin atomic
    with parts as (
        select
            session_id, is_subagent, seat, machine, runtime, project, repository, branch, pull_request,
            min(started_at) as started_at,
            max(ended_at) as ended_at,
            sum(steps) as steps,
            sum(unpriced_steps) as unpriced_steps,
            coalesce(sum(cost_usd), 0) as cost_usd,
            max(largest_context_tokens) as largest_context_tokens
        from session_parts(since, until, only_contexts)
        where (only_seat is null or seat = only_seat)
            and (only_seats is null or seat = any(only_seats))
            and (only_machine is null or machine = only_machine)
            and (only_runtime is null or runtime = only_runtime)
            and (only_repository is null or repository = only_repository)
            and (only_branch is null or branch = only_branch)
            and (only_sessions is null or session_id = any(only_sessions))
        group by session_id, is_subagent, seat, machine, runtime, project, repository, branch, pull_request
    )

    select distinct on (session_id)
        session_id, seat, machine, runtime, project, repository, branch, pull_request,
        min(started_at) over session as started_at,
        max(ended_at) over session as ended_at,
        (sum(steps) over session)::bigint as steps,
        (sum(unpriced_steps) over session)::bigint as unpriced_steps,
        sum(cost_usd) over session as cost_usd,
        max(largest_context_tokens) over session as largest_context_tokens
    from parts
    window session as (partition by session_id)
    order by session_id, is_subagent, parts.cost_usd desc, parts.steps desc, parts.started_at;
end;
