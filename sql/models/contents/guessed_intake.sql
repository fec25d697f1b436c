-- The intake of a step that was stored without one: a prompt, or the results of the previous step's tools in
-- equal shares.
create or replace function guessed_intake(starts_wake_up boolean, previous_actions text) returns text
language sql immutable parallel safe
return case when starts_wake_up then E'1\tprompt\t\t' else coalesce(
    (
        select string_agg(
            E'1\ttool_result\t' || case
                when action = '$' then E'Bash\tother command'
                when action like '$%' then E'Bash\t' || substr(action, 2)
                when action like 'mcp\_\_%' then split_part(action, '__', 2) || E'\tMCP server'
                else action || E'\t'
            end,
            E'\n'
        )
        from string_to_table(previous_actions, ',') as action
    ),
    E'1\tother\t\t'
) end;
