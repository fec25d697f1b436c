-- One outbox serves mail and chat. A channel addresses `message` when it sends it, and chat shows `lines`.
alter table outbox
    drop column addressed,
    add column lines text[] not null default '{}',
    -- What a week's letter was based on, so that a later run can tell whether it needs a correction.
    add column steps bigint,
    add column complete boolean not null default true,
    -- A run with a wrong clock wrote this letter before its week was over.
    add column premature boolean not null default false,
    drop constraint outbox_kind,
    add constraint outbox_kind check (kind in ('week', 'correction', 'warning', 'notice'));

-- A chat's address is a label made from its URL, never the URL.
-- An attempt is unconfirmed if the server was given the whole letter and then did not answer.
alter table delivery
    add column channel text not null default 'mail',
    add column unconfirmed_attempts integer not null default 0,
    drop constraint delivery_state,
    add constraint delivery_state check (state in ('waiting', 'sent', 'refused', 'dropped', 'unconfirmed'));
