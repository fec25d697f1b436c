-- The account that pays for the steps of one runtime, machine and login. The hub works it out again from the
-- settings and the contexts whenever it derives. A login is '' where the transcript names none, and `key` for an API key.
create table account_of (
    runtime text collate "C" not null,
    machine text collate "C" not null,
    login text collate "C" not null,
    account text collate "C" not null,
    primary key (runtime, machine, login)
);
create index context_by_logins on context (runtime, machine, logins, started_at) where started_at is not null;

-- A window now gets up to three warnings: `forecast`, `nearly_used` and `used_up`.
alter table allowance_warning
    add column kind text not null default 'forecast',
    drop constraint allowance_warning_pkey,
    add primary key (account, kind, due_at);
