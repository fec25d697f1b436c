-- The account that pays for the steps of one runtime, machine and login. The hub works it out again from the
-- settings and the contexts whenever it derives. A login is '' where the transcript names none, and `key` for an API key.
create table account_of (
    runtime text collate "C" not null,
    machine text collate "C" not null,
    login text collate "C" not null,
    account text collate "C" not null,
    primary key (runtime, machine, login)
);
-- It holds a hash, since a long list of logins would not fit into an index.
create index context_by_logins on context (runtime, machine, hash_array_extended(logins, 0), started_at)
    where started_at is not null;
create index meter_sighting_by_codex_reset on meter_sighting (machine, resets_at)
    where runtime = 'codex' and limit_type = 'seven_day' and limit_name = '' and used_percent > 0;

-- A window now gets a warning of each kind. Its key is kept here, since the window's reset time can still move.
alter table allowance_warning
    add column kind text not null default 'forecast',
    add column key text,
    drop constraint allowance_warning_pkey,
    add primary key (account, kind, due_at);
update allowance_warning set key = account || to_char(due_at at time zone 'UTC', ' YYYY-MM-DD"T"HH24:MI');
alter table allowance_warning alter key set not null;
-- A window's one warning may have said that it had run out already, and then that is not told again.
insert into allowance_warning (account, kind, due_at, key)
select account, 'used_up', due_at, key
from allowance_warning
where key in (select key from outbox where kind = 'warning' and subject like '% ran out %');

-- The last time that `run` found nothing to say about an account. It need not look again until something changes.
create table allowance_check (
    account text primary key,
    checked_at timestamptz not null,
    -- The account's settings and readings at the time, as text.
    inputs text not null,
    window_start timestamptz not null,
    -- The window's cost at the time, and how much more may be spent before the next look.
    cost_usd float8 not null,
    spare_usd float8 not null
);
