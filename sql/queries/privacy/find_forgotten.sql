-- Lists the contexts of a machine's sessions that ran in these folders.
with sessions as (
    select session_id from context_fact
    where machine = %(machine)s and kind in ('cwd', 'folder') and value = any(%(folders)s)
    union
    -- A session that has only a title names no folder, so its file's path has to tell.
    select substring(path from '([^/]*)\.jsonl$')
    from transcript_file
    where machine = %(machine)s and string_to_array(path, '/') && (select project_names(%(folders)s))
    intersect
    select session_id from context_fact
    where machine = %(machine)s and kind = 'cwd'
    group by session_id
    having max(value) = ''
)

insert into forgotten (context_key, session_id, agent_id)
select distinct context_key, session_id, agent_id
from context_fact
where machine = %(machine)s and session_id in (select session_id from sessions)
