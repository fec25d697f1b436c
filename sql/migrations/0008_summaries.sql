-- Summaries of the steps. The hub makes them again from the derived tables, and they hold no dollars.

-- A stretch of time, with both its ends, whose steps have changed since they were last summed.
create table stale_span (
    starts_at timestamptz not null,
    ends_at timestamptz not null
);
insert into stale_span values ('-infinity', 'infinity');

-- The tokens of calls that are alike. The calls of one row lie in one day, and have one price and one pull request,
-- so `at` and `prompt_tokens`, which are the least among them, can stand for them all.
create table daily_tokens (
    day date not null,
    at timestamptz not null,
    prompt_tokens integer not null,
    is_step boolean not null,
    fast boolean not null,
    us_only boolean not null,
    calls bigint not null,
    context_tokens bigint not null,
    input_tokens bigint not null,
    cache_read_tokens bigint not null,
    cache_write_tokens bigint not null,
    cache_write_1h_tokens bigint not null,
    output_tokens bigint not null,
    searches bigint not null,
    seat text collate "C",
    machine text collate "C",
    runtime text collate "C",
    project text collate "C",
    remote text collate "C",
    agent_type text collate "C",
    login text collate "C" not null,
    branch text collate "C" not null,
    model text collate "C" not null,
    step_model text collate "C",
    effort text collate "C" not null
);
create index daily_tokens_by_time on daily_tokens (at);
create index daily_tokens_by_branch on daily_tokens (branch);

-- A time at which a price changes or a branch moves on to another pull request. No row of daily_tokens spans one.
create table daily_cut (at timestamptz primary key);

-- The repository that a folder belongs to. `remote` is '' unless the client named one.
create table project_repository (
    machine text collate "C" not null,
    project text collate "C" not null,
    remote text collate "C" not null,
    repository text collate "C" not null,
    primary key (machine, project, remote)
);

-- A pull request that the team's agents opened or worked on. `branch` is null where none of its own is known.
create table pull_request (
    pull_request text collate "C" primary key,
    repository text collate "C" not null,
    branch text collate "C",
    opened_at timestamptz not null,
    context_key bigint not null
);
create index pull_request_by_time on pull_request (opened_at);

-- A branch's steps from the nth of `edges` up to the next belong to the nth of `pull_requests`.
create table branch_pull_requests (
    repository text collate "C" not null,
    branch text collate "C" not null,
    edges timestamptz[] not null,
    pull_requests text[] collate "C" not null,
    primary key (repository, branch),
    constraint each_pull_request_has_two_edges check (cardinality(edges) = cardinality(pull_requests) + 1)
);

-- step_costs() looks for the calls that were billed with a step. Compactions are not, and are far more common.
drop index step_further_calls;
create index step_further_calls on step (at) where part > 0 and kind <> 'compaction';
