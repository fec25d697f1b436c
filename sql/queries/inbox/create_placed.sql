-- One row per context that the login has sent, with the key that it sent and the key that is stored.
-- The hub gives each context its key, so that no row can reach another context by naming that one's key.
create temp table placed (
    sent_key bigint primary key,
    context_key bigint not null,
    session_id text collate "C" not null,
    agent_id text collate "C" not null,
    machine text collate "C" not null,
    is_copy boolean not null
) on commit drop;
