-- Deletes what an older parser said about these sessions, where a newer one has read the same lines again.
-- Evidence from files that are gone has no newer twin, and stays.
create or replace function drop_replaced_evidence(sessions text[]) returns void
language plpgsql
set search_path from current
-- Only a few contexts are wanted, whatever the statistics say in the middle of a load.
set enable_seqscan = off
set enable_nestloop = off
as $$
declare
    keys bigint[] := array(select distinct context_key from context_fact where session_id = any(sessions));
begin
    delete from sighting as old
    using sighting as new
    where old.context_key = any(keys) and new.context_key = any(keys)
        and (new.context_key, new.step_key) = (old.context_key, old.step_key)
        and new.parser_version > old.parser_version and new.output_tokens >= old.output_tokens;

    -- A newer parser may key a gateway's response differently. Some gateways give all responses one id,
    -- so only the time that was read again counts, up to the end of its last response.
    delete from sighting as old
    using (
        select context_key, message_id, parser_version, min(at) as first_at, max(at) as last_at,
            array_agg(step_key) as step_keys
        from sighting
        where context_key = any(keys) and parser_version > 0
        group by context_key, message_id, parser_version
    ) as new
    where old.context_key = any(keys) and (new.context_key, new.message_id) = (old.context_key, old.message_id)
        and new.parser_version > old.parser_version and old.step_key <> all(new.step_keys)
        and old.at between new.first_at and new.last_at + interval '10 minutes';

    -- A context belongs to the machine that loaded it first, so the newer fact takes over that time.
    with replaced as (
        delete from context_fact as old
        using context_fact as new
        where old.session_id = any(sessions) and new.session_id = any(sessions)
            and (new.context_key, new.machine, new.kind) = (old.context_key, old.machine, old.kind)
            and new.parser_version > old.parser_version
        returning old.context_key, old.machine, old.parser_version, old.loaded_at
    )
    update context_fact as new set loaded_at = first.loaded_at
    from (
        select context_key, machine, max(parser_version) as parser_version, min(loaded_at) as loaded_at
        from replaced
        group by context_key, machine
    ) as first
    where new.session_id = any(sessions) and (new.context_key, new.machine) = (first.context_key, first.machine)
        and new.parser_version > first.parser_version and new.loaded_at > first.loaded_at;

    {% for table in evidence if table.replaced_by %}
    perform drop_older_twins('{{ table.name }}', keys, '{{ table.replaced_by | join("', '") }}');
    {% endfor %}
end;
$$;
