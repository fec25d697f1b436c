-- Of the rows taken from one login's inbox, drops those about machines that it may not push for.
create temp table own on commit drop as
select machine from machine where login = current_setting('seatmeter.pusher') and pushes;

delete from sent_context_fact where machine not in (select machine from own);
delete from sent_meter_sighting where machine not in (select machine from own);
delete from sent_transcript_file where machine not in (select machine from own);
delete from sent_attempt where machine not in (select machine from own);

-- The hub gives each context its key, so that no row can reach another context by naming that one's key.
create temp table placed (
    sent_key bigint primary key,
    context_key bigint not null,
    session_id text collate "C" not null,
    agent_id text collate "C" not null,
    machine text collate "C" not null,
    is_copy boolean not null
) on commit drop;
