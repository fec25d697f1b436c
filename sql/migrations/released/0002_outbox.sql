-- A week's key is its Monday. A warning's names its account and window.
create table outbox (
    id bigint generated always as identity primary key,
    kind text not null,
    key text collate "C" not null,
    message_id text not null,
    subject text not null,
    queued_at timestamptz not null,
    -- The sender and then the recipients, as the headers of `message` name them.
    addressed text[] not null,
    message bytea not null,
    constraint outbox_takes_a_mail_once unique (kind, key),
    constraint outbox_kind check (kind in ('week', 'warning'))
);

-- What became of a mail at one address. `dropped` means that it was no longer wanted.
create table delivery (
    outbox_id bigint not null references outbox on delete cascade,
    address text not null,
    state text not null default 'waiting',
    attempts integer not null default 0,
    attempted_at timestamptz,
    reason text,
    constraint delivery_state check (state in ('waiting', 'sent', 'refused', 'dropped'))
);
create unique index delivery_once_an_address on delivery (outbox_id, lower(address));

-- No exit status means that the run is under way, or was killed.
create table run (
    id bigint generated always as identity primary key,
    started_at timestamptz not null,
    backend_pid integer not null default pg_backend_pid(),
    seconds float8,
    exit_status integer,
    note text not null default ''
);
