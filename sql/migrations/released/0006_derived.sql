-- Derived rows are made again from the evidence after this upgrade, so the defaults only serve until then.
alter table step
    add branch text collate "C" not null default '',
    add skill text collate "C" not null default '',
    add login text collate "C" not null default '',
    add intake text collate "C" not null default '',
    add output_chars integer not null default 0,
    add implicit_cache boolean not null default false,
    -- With these two, derive can go on from any step without reading the steps before it.
    add earlier_output_tokens bigint not null default 0,
    add has_shipped boolean not null default false;

drop index step_by_context;
create index step_by_context on step (context_key, at);

alter table context rename account_uuid to login;
alter table context
    add runtime text collate "C" not null default 'claude_code',
    add private boolean not null default false,
    add forked_from text collate "C",
    add likely_boot_tokens integer,
    add remote text collate "C",
    add logins text[] collate "C" not null default '{}';
create index context_by_original on context (forked_from) where forked_from is not null;

-- Kept up to date as steps are written, so that a long context is never counted again.
create table step_tally (
    context_key bigint primary key,
    steps integer not null,
    -- In the order of their first use.
    logins text[] collate "C" not null
);
