-- More evidence from each line, and from more than one client. Unknown is '' or 0.
-- Each row names the version of the parser that wrote it, so that a newer reading of a file can replace an older one.

alter table clue rename to context_fact;
alter index clue_by_session rename to context_fact_by_session;
alter table context_fact
    add column runtime text collate "C" not null default 'claude_code',
    add column loaded_at timestamptz not null default now(),
    add column parser_version smallint not null default 0;
create index context_fact_by_openrig_name on context_fact (value) where kind in ('openrig_title', 'openrig_stem');
-- `claude agents` gives this name to every session that it starts, so it is no seat.
delete from context_fact where kind = 'agent_setting' and value = 'claude';

alter table sighting
    add column branch text collate "C" not null default '',
    -- The skill or slash command in force.
    add column skill text collate "C" not null default '',
    -- The id of the account in force, or `key` where an API key paid.
    add column login text collate "C" not null default '',
    -- The length of the reply, the thinking and the tools' input.
    add column output_chars integer not null default 0,
    -- True for a running counter's reading, which may repeat a step that has a record of its own.
    add column is_reading boolean not null default false,
    -- True where the client bills no cache writes, so that new history counts as plain input.
    add column implicit_cache boolean not null default false,
    -- What entered the context since the step before. One line for each piece: length, source, name and detail,
    -- with tabs between them. A negative length is a result that the client cleared.
    add column intake text collate "C" not null default '',
    add column parser_version smallint not null default 0;

drop index sighting_by_context;
create index sighting_by_context on sighting (context_key, at);

alter table event add column parser_version smallint not null default 0;
drop index event_by_context;
create index event_by_context on event (context_key, at);

alter table agent_report add column parser_version smallint not null default 0;

-- A sighting that is not a step: a compaction's call, which has a cost, or a reading that a fork inherited.
create table step_mark (
    context_key bigint not null,
    step_key bigint not null,
    mark text collate "C" not null,
    parser_version smallint not null default 0,
    constraint step_mark_is_known check (mark in ('compaction', 'inherited'))
);
create index step_mark_by_context on step_mark (context_key);

-- A commit or a pull request. Every copy of one event has the same identity.
create table work_event (
    context_key bigint not null,
    at timestamptz not null,
    kind text collate "C" not null,
    identity text collate "C" not null,
    branch text collate "C" not null default '',
    -- As owner/repository#72.
    pull_request text collate "C",
    parser_version smallint not null default 0,
    constraint work_event_kind check (kind in ('commit', 'pull_request_opened', 'pull_request_linked'))
);
create index work_event_by_context on work_event (context_key);
create index work_event_by_time on work_event (at);
create index work_event_by_identity on work_event (identity);

alter table meter_sighting
    add column runtime text collate "C" not null default 'claude_code',
    add column login text collate "C" not null default '',
    -- The model that has this limit, or the client's id for it. The account's main limit has none.
    add column limit_name text collate "C" not null default '',
    add column parser_version smallint not null default 0,
    drop constraint meter_sighting_source,
    add constraint meter_sighting_source check (source in ('statusline', 'limit_hit', 'transcript'));
create index meter_sighting_by_context on meter_sighting (context_key);

alter table pending
    -- True where a file was read again, so that the context may hold evidence to replace.
    add column reread boolean not null default false,
    -- The time of the context's earliest new evidence. Null asks for the whole context to be derived.
    add column since timestamptz;

alter table transcript_file
    add column runtime text collate "C" not null default 'claude_code',
    add column parser_version smallint not null default 0,
    -- What the parser needs to go on from read_to, as JSON.
    add column state text not null default '',
    -- Set where the client seems to have changed its format: `usage` for steps whose counts cannot be found,
    -- and `steps` for a file that grows like a conversation but gives no steps.
    add column drift text,
    add column drift_from timestamptz,
    add column drift_to timestamptz,
    -- Whether a line was in a private folder, and a digest of the list of such folders that this was judged by.
    add column private boolean not null default false,
    add column private_rules text not null default '',
    add constraint transcript_file_drift check (drift in ('usage', 'steps'));
create index transcript_file_drifted on transcript_file (machine) where drift is not null;
