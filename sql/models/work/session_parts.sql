-- One row per call from `since` up to `until`, with its session. For whole days, one row per sum of such calls.
create or replace function session_parts(since timestamptz, until timestamptz, only_contexts bigint[])
returns table (
    session_id text, is_subagent boolean, seat text, machine text, runtime text, project text, repository text,
    branch text, pull_request text, started_at timestamptz, ended_at timestamptz, steps bigint, unpriced_steps bigint,
    cost_usd float8, largest_context_tokens integer
)
language sql stable parallel safe
begin atomic
    with source as not materialized (
        select only_contexts is null and since = team_midnight(since) and until = team_midnight(until) as is_summed
    )
    select
        session_id, is_subagent, seat, machine, runtime, project, coalesce(r.repository, 'unknown') as repository,
        d.branch, b.pull_requests[width_bucket(at, b.edges)] as pull_request,
        at as started_at, ended_at, steps, unpriced_steps, cost_usd, largest_context_tokens
    from source, daily_session as d
    left join lateral repository_at(d.machine, d.project, d.remote, d.folder) as r on true
    left join branch_pull_requests as b using (repository, branch)
    where is_summed and at >= since and at < until
    union all
    select
        session_id, is_subagent, seat, machine, runtime, project, repository, branch, pull_request,
        at as started_at, at as ended_at, steps, unpriced_steps, cost_usd, context_tokens as largest_context_tokens
    from source, charges(since, until)
    where not is_summed and (only_contexts is null or context_key = any(only_contexts));
end;
