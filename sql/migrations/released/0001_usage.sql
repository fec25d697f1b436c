-- Settings, copied here by the hub so that views can join them.

create table setting (
    name text primary key,
    value text not null
);
insert into setting values ('timezone', 'UTC');

create table seat_rule (
    rank integer primary key,
    seat text not null,
    session_pattern text,
    cwd_pattern text,
    machine_pattern text,
    agent_type_pattern text
);

-- An action is a tool's name, or `$` and a known shell command. The lowest rank in a step wins.
create table action_kind (
    action text primary key,
    pattern text,
    kind text not null,
    rank integer not null
);

create table model (
    model text primary key,
    looked_up boolean not null default false
);

-- Dollars a million tokens, and dollars a search.
create table price (
    model text collate "C" not null,
    fast boolean not null,
    us_only boolean not null,
    valid_from timestamptz not null,
    valid_to timestamptz not null,
    min_prompt_tokens integer not null,
    max_prompt_tokens integer not null,
    input_rate float8 not null,
    cache_read_rate float8 not null,
    cache_write_5m_rate float8 not null,
    cache_write_1h_rate float8 not null,
    output_rate float8 not null,
    search_rate float8 not null,
    source text not null,
    primary key (model, fast, us_only, valid_from, min_prompt_tokens),
    constraint price_has_a_span check (valid_from < valid_to and min_prompt_tokens <= max_prompt_tokens)
);

-- Where loading stands.

create table machine (
    machine text primary key,
    account text,
    pushes boolean not null default false,
    retired boolean not null default false,
    attempted_at timestamptz,
    synced_at timestamptz,
    error text,
    unreadable text[] not null default '{}'
);

create table transcript_file (
    machine text not null,
    path text collate "C" not null,
    size bigint not null,
    stamp bigint not null,
    modified_at timestamptz not null,
    read_to bigint not null,
    lines bigint not null,
    fingerprint bigint not null,
    skipped_lines bigint not null,
    oversized_lines bigint not null,
    first_skipped_line bigint,
    skipped_from timestamptz,
    skipped_to timestamptz,
    ends_torn boolean not null,
    primary key (machine, path)
);
create index transcript_file_damaged on transcript_file (machine) where skipped_lines > 0 or ends_torn;

-- Evidence. Loaders only append to it, so they need no locks and no right to change it.
-- One thing may be sighted many times; deriving merges by greatest, least or union.

create table sighting (
    context_key bigint not null,
    step_key bigint not null,
    at timestamptz not null,
    output_tokens integer not null,
    prompt_tokens integer not null,
    input_tokens integer not null,
    cache_read_tokens integer not null,
    cache_write_tokens integer not null,
    cache_write_1h_tokens integer not null,
    searches integer not null,
    fast boolean not null,
    us_only boolean not null,
    extra_calls text collate "C" not null,
    model text collate "C" not null,
    reply_chars integer not null,
    -- How far from the original: 4 if nested, plus 2 if in a subagent, plus 1 if marked as forked.
    remoteness smallint not null,
    finished boolean not null,
    message_id text collate "C" not null,
    effort text collate "C" not null,
    version text collate "C" not null,
    miss_reason text collate "C" not null,
    actions text collate "C" not null
);
create index sighting_by_context on sighting (context_key);
create index sighting_by_step on sighting (step_key);

-- A trigger, or a compaction.
create table event (
    context_key bigint not null,
    at timestamptz not null,
    kind text collate "C" not null
);
create index event_by_context on event (context_key);

-- Something that a line said about its context: a folder, a name, an account.
create table clue (
    context_key bigint not null,
    session_id text collate "C" not null,
    agent_id text collate "C" not null,
    machine text collate "C" not null,
    kind text collate "C" not null,
    value text collate "C" not null,
    at timestamptz
);
create index clue_by_session on clue (session_id);

-- What a parent, or a sidecar file, said about an agent. A `call` has no agent id yet.
create table agent_report (
    context_key bigint not null,
    source text not null,
    agent_id text collate "C",
    call_id text collate "C",
    at timestamptz,
    agent_type text collate "C",
    teammate text collate "C",
    team text collate "C",
    tokens bigint,
    duration_ms bigint,
    constraint agent_report_source check (
        source in ('call', 'progress', 'result', 'notification', 'teammate', 'sidecar')
    )
);
create index agent_report_by_context on agent_report (context_key);
create index agent_report_by_agent on agent_report (agent_id);
create index agent_report_by_call on agent_report (call_id) where source = 'call';
create index agent_report_by_time on agent_report (at);

-- The allowance meter as a status line saw it, or a limit that a session hit.
create table meter_sighting (
    context_key bigint not null,
    machine text not null,
    at timestamptz not null,
    source text not null,
    limit_type text not null,
    used_percent float8,
    resets_at timestamptz,
    constraint meter_sighting_source check (source in ('statusline', 'limit_hit'))
);
create index meter_sighting_by_time on meter_sighting (at);

-- What a load touched and `derive` has yet to see.
create table pending (
    id bigint generated always as identity primary key,
    context_key bigint,
    session_id text,
    agent_id text
);

-- Derived. Emptying these two and deriving every context gives the same rows.

create table context (
    context_key bigint primary key,
    context text collate "C" not null,
    session_id text collate "C" not null,
    agent_id text collate "C",
    parent_key bigint,
    is_subagent boolean not null,
    machine text collate "C" not null,
    project text collate "C" not null,
    agent_type text collate "C" not null,
    teammate text collate "C",
    team text collate "C",
    account_uuid text,
    seat text collate "C" not null,
    seat_source text not null,
    seat_evidence text not null,
    steps integer not null,
    started_at timestamptz,
    ended_at timestamptz,
    boot_tokens integer,
    boot_read_tokens integer,
    claimed_cost_usd float8
);
create index context_by_session on context (session_id);
create index context_by_agent on context (agent_id) where agent_id is not null;
create index context_by_teammate on context (teammate) where teammate is not null;
create index context_by_span on context (ended_at, started_at);

-- Part 0 is the step. Later parts are further calls billed with it, such as an advisor's.
create table step (
    context_key bigint not null,
    step_key bigint not null,
    at timestamptz not null,
    part integer not null,
    input_tokens integer not null,
    cache_read_tokens integer not null,
    cache_write_tokens integer not null,
    cache_write_1h_tokens integer not null,
    output_tokens integer not null,
    prompt_tokens integer not null,
    searches integer not null,
    rebuilt_tokens integer not null,
    previous_prompt_tokens integer not null,
    inherited_tokens integer not null,
    carried_output_tokens integer not null,
    cycle integer not null,
    position integer not null,
    wake_up integer not null,
    task integer not null,
    fast boolean not null,
    us_only boolean not null,
    finished boolean not null,
    idle boolean not null,
    starts_wake_up boolean not null,
    starts_task boolean not null,
    kept_warm boolean not null,
    hour_cache boolean not null,
    model text collate "C" not null,
    kind text collate "C" not null,
    trigger text collate "C" not null,
    effort text collate "C" not null,
    version text collate "C" not null,
    message_id text collate "C" not null,
    actions text collate "C" not null,
    extra_calls text collate "C" not null,
    gap interval,
    rebuild_cause text collate "C",
    step_model text collate "C"
);
create index step_by_time on step (at);
create index step_by_context on step (context_key);
create index step_further_calls on step (at) where part > 0;

-- What each weekly report said, for the next one to compare with.
create table issued_report (
    week_start date primary key,
    starts_at timestamptz not null,
    ends_at timestamptz not null,
    issued_at timestamptz not null,
    cost_usd float8 not null,
    steps bigint not null,
    figures jsonb not null
);
