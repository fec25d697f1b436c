-- Summaries of the steps. The hub makes them again whenever the steps, the prices or the rules change.

-- A stretch of time, with both its ends, whose steps have changed since they were last summed.
create table stale_span (
    starts_at timestamptz not null,
    ends_at timestamptz not null
);

-- The tokens of calls that are alike. The calls of one row lie in one day, and have one price and one pull request.
-- `at` is the first of them. With the model, `valid_from`, `min_prompt_tokens` and `from_time` name their price.
create table daily_tokens (
    at timestamptz not null,
    steps bigint not null,
    unpriced_steps bigint not null,
    context_tokens bigint not null,
    input_tokens bigint not null,
    cache_read_tokens bigint not null,
    cache_write_tokens bigint not null,
    cache_write_1h_tokens bigint not null,
    output_tokens bigint not null,
    estimated_output_tokens bigint not null,
    searches bigint not null,
    valid_from timestamptz,
    from_time time,
    min_prompt_tokens integer,
    day date not null,
    fast boolean not null,
    us_only boolean not null,
    model text collate "C" not null,
    effort text collate "C" not null,
    login text collate "C" not null,
    branch text collate "C" not null,
    seat text collate "C",
    machine text collate "C",
    runtime text collate "C",
    project text collate "C",
    remote text collate "C" not null,
    agent_type text collate "C"
);
create index daily_tokens_by_time on daily_tokens (at);
create index daily_tokens_by_branch on daily_tokens (branch);

-- The repository that a folder belongs to. `remote` is '' unless the client named one.
create table project_repository (
    machine text collate "C" not null,
    project text collate "C" not null,
    remote text collate "C" not null,
    repository text collate "C" not null,
    primary key (machine, project, remote)
);

-- A pull request that an agent opened or linked. `branch` is null where none of its own is known.
create table pull_request (
    pull_request text collate "C" primary key,
    repository text collate "C" not null,
    branch text collate "C",
    opened_at timestamptz not null,
    context_key bigint not null,
    -- False for one that was only linked, from a main branch or from another repository.
    is_teams_work boolean not null,
    -- Whether the repository of the folder where it was seen has the name that the pull request gives.
    is_at_home boolean not null,
    events integer not null
);
create index pull_request_by_time on pull_request (opened_at);
create index pull_request_by_branch on pull_request (branch);

-- A branch's steps from the nth of `edges` up to the next belong to the nth of `pull_requests`.
create table branch_pull_requests (
    repository text collate "C" not null,
    branch text collate "C" not null,
    edges timestamptz[] not null,
    pull_requests text[] collate "C" not null,
    primary key (branch, repository),
    constraint each_pull_request_has_two_edges check (cardinality(edges) = cardinality(pull_requests) + 1)
);
create index branch_used_again on branch_pull_requests (branch) where cardinality(edges) > 2;

-- What a client counted for a session beyond its logged calls, spread over the session's days and branches.
create table unlogged_share (
    context_key bigint not null,
    at timestamptz not null,
    branch text collate "C" not null,
    unlogged_usd float8 not null
);
create index unlogged_share_by_context on unlogged_share (context_key);
create index unlogged_share_by_time on unlogged_share (at);

create index work_event_by_pull_request on work_event (pull_request) where pull_request is not null;

-- step_costs() looks for the calls that were billed with a step. Compactions are not, and are far more common.
drop index step_further_calls;
create index step_further_calls on step (at) where part > 0 and kind <> 'compaction';
