-- Removes the stored names of a machine's sessions that ran in these folders, as etl/load/privacy.py does for new rows.
-- It looks only at evidence, since derived rows lag behind a load or a machine's new name.
create or replace function forget_folders(of_machine text, folders text[]) returns void
language plpgsql
set search_path from current
as $$
declare
    nameless_facts text[] := '{root,account,login,warmup,forked_from,parent,claimed_cost}';
    built_in_agents text[] := '{general-purpose,Explore,Plan,fork,default,explorer,worker,review}';
    -- Claude Code names a project's folder after its path. `folders` can hold such names too.
    dashed text[] := folders || array(select regexp_replace(unnest(folders), '[^a-zA-Z0-9]', '-', 'g'));
    sessions text[] := array(
        select session_id from context_fact where machine = of_machine and kind = 'cwd' and value = any(folders)
        union
        -- A session that has only a title names no folder, so its file's path has to tell.
        select substring(path from '([^/]*)\.jsonl$')
        from transcript_file
        where machine = of_machine and string_to_array(path, '/') && dashed
        intersect
        select session_id from context_fact
        where machine = of_machine and kind = 'cwd'
        group by session_id
        having max(value) = ''
    );
    keys bigint[] := array(
        select distinct context_key from context_fact where machine = of_machine and session_id = any(sessions)
    );
begin
    update sighting
    set branch = '',
        skill = '',
        actions = regexp_replace(actions, 'mcp__[^,]*', 'mcp__private', 'g'),
        intake = regexp_replace(intake, '\t(?:(skill)\t[^\t]*|(\w+)\t[^\t]*(?=\tMCP server))', E'\t\\1\\2\t', 'gn')
    where context_key = any(keys);

    delete from work_event where context_key = any(keys) and kind <> 'commit';
    update work_event set branch = '' where context_key = any(keys);

    delete from agent_report where context_key = any(keys) and source = 'teammate';
    update agent_report
    set agent_type = case when agent_type = any(built_in_agents) then agent_type end, teammate = null, team = null
    where context_key = any(keys);

    -- Each context has a `cwd` fact, which holds the time when its machine loaded it. That one becomes the mark.
    update context_fact set kind = 'private', value = '', at = null
    where session_id = any(sessions) and context_key = any(keys) and kind = 'cwd';
    delete from context_fact
    where session_id = any(sessions) and context_key = any(keys)
        and kind <> all(nameless_facts || '{private}')
        and not (kind in ('agent_type', 'attribution') and value = any(built_in_agents));

    -- A file's path can spell its folder, and its parser's state holds names. What is on disk will be read again.
    with telling as (
        select unnest(dashed) as word
        union
        select unnest(array[session_id, nullif(agent_id, '')])
        from context_fact
        where session_id = any(sessions) and context_key = any(keys)
    )

    delete from transcript_file
    where machine = of_machine and path in (
        select path
        from transcript_file
        cross join lateral unnest(
            string_to_array(path, '/') || regexp_split_to_array(path, '[/.]')
            || regexp_match(path, '([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})')
        ) as part (word)
        where machine = of_machine and word in (select word from telling) and (not private or word = any(dashed))
    );

    insert into pending (context_key, session_id)
    select distinct context_key, session_id from context_fact
    where session_id = any(sessions) and context_key = any(keys);
end;
$$;
