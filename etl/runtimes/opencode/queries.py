"""All that is asked of opencode's database. It also holds credentials and titles, and no query here names those."""


def _time(milliseconds: str) -> str:
    return f"strftime('%Y-%m-%dT%H:%M:%fZ', ({milliseconds}) / 1000.0, 'unixepoch')"


# Rows are updated in place, but only a session's last few. All of this comes from indexes, but for those rows.
SESSIONS = """
select id, (select count(*) from message where session_id = session.id) as messages, (
    select max(time_updated) from (
        select time_updated from message where session_id = session.id order by time_created desc limit 5
    )
)
from session
where messages > 0
"""

# `opencode run` can ask nobody, so it starts its sessions with a rule against questions.
SESSION = f"""
with recursive above (id, parent_id) as (
    select id, parent_id from session where id = :id
    union
    select above.parent_id, session.parent_id
    from above left join session on session.id = above.parent_id
    where above.parent_id is not null
)
select json_object(
    'role', 'session', 'timestamp', {_time("time_created")}, 'id', id, 'parent', parent_id,
    'root', coalesce((select id from above where parent_id is null), id),
    'directory', directory, 'version', version,
    'by_script', instr(permission, '"question"') > 0
)
from session
where id = :id
"""

# A fork's rows are new, so the time is the one in `data`.
MESSAGES = f"""
select id, json_extract(data, '$.role'), json_object(
    'role', json_extract(data, '$.role'),
    'timestamp', {_time("coalesce(json_extract(data, '$.time.created'), time_created)")},
    'completed', {_time("json_extract(data, '$.time.completed')")},
    'agent', json_extract(data, '$.agent'),
    'model', json_extract(data, '$.modelID'),
    'provider', json_extract(data, '$.providerID'),
    'variant', json_extract(data, '$.variant'),
    'finish', json_extract(data, '$.finish'),
    'is_summary', json_type(data, '$.summary') = 'true',
    'tokens', json_extract(data, '$.tokens')
)
from (select id, time_created, iif(json_valid(data), data, '{{}}') as data from message where session_id = :id)
order by time_created, id
"""

PARTS = """
select json_group_array(json_object(
    'type', type,
    'chars', length(coalesce(text, output)),
    'text', case
        when :role = 'user' then text
        when tool = 'bash' and (length(output) <= 6000 or instr(command, 'rig queue')) then output
        when tool = 'bash' or tool like '%create_pull_request' then substr(output, 1, 4000) || substr(output, -2000)
    end,
    'synthetic', json_extract(data, '$.synthetic'),
    'tool', tool,
    'call_id', json_extract(data, '$.callID'),
    'input_chars', length(json_extract(data, '$.state.input')),
    'command', iif(tool = 'bash', command, null),
    'workdir', iif(tool = 'bash', json_extract(data, '$.state.input.workdir'), null),
    'limit', iif(tool = 'read', json_extract(data, '$.state.input.limit'), null),
    'skill', iif(tool = 'skill', json_extract(data, '$.state.input.name'), null),
    'failed', json_extract(data, '$.state.status') = 'error' or json_extract(data, '$.state.metadata.exit') <> 0
))
from (
    select
        data,
        json_extract(data, '$.type') as type,
        json_extract(data, '$.tool') as tool,
        json_extract(data, '$.text') as text,
        json_extract(data, '$.state.input.command') as command,
        coalesce(json_extract(data, '$.state.output'), json_extract(data, '$.state.error')) as output
    from part
    where message_id = :id and json_valid(data)
    order by id
)
where type in ('text', 'reasoning', 'tool', 'file')
"""

TABLES = "select name from sqlite_master where type = 'table'"

# Version 2 writes its messages here, and leaves the old table as it was. Version 1 can note a change of model
# here, and can write a message to both tables.
SPAN_OF_VERSION_2 = """
select min(time_created), max(time_created)
from session_message as new
where type not like '%switched' and time_created > 60000 + coalesce(
    (select max(time_created) from message where session_id = new.session_id), 0
)
"""
