-- One row per policy that would have kept a part of a boot out, with the name under which it lists that part.
-- `client` is the client's record, and the last four parameters are as in policy_pieces().
create or replace function needless_part_policies(
    name text, detail text, client jsonb,
    sends_every_tool boolean, is_script boolean, used_here text[], used_by_seat text[]
)
returns table (policy text, listed_as text)
language sql stable parallel safe
begin atomic
    select 'unused_servers' as policy, name as listed_as
    where detail = 'MCP server' and name is not null and name <> all(used_by_seat)

    union all
    select 'unused_skills', detail
    where name = 'skill list' and client['logs_skills']::boolean and detail is not null and detail <> all(used_by_seat)

    union all
    select 'unused_tools', detail
    where name = 'built-in tools' and client['optional_tools'] ? detail and array_position(used_by_seat, detail) is null

    union all
    select 'tool_search', null
    where sends_every_tool and (
        detail = 'MCP server' and name <> all(used_here) or client['deferred_tools'] ? detail and detail <> all(used_here)
    )

    union all
    select 'lean_scripts', null
    where is_script and client['core_tools'] <> '[]' and client['core_tools'] @> to_jsonb(used_here)
        and (name in ('skill list', 'agent list') or name = 'built-in tools' and not client['core_tools'] ? detail);
end;
