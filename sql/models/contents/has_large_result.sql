-- Whether a step's first piece of intake is a built-in tool's result of 4,000 characters or more.
-- It looks no further than it must, since it is asked of every step in several weeks.
create or replace function has_large_result(intake text) returns boolean
language sql immutable parallel safe
return case
    when strpos(intake, E'\t') <= 4 then false
    when split_part(intake, E'\t', 1)::integer < 4000 then false
    else split_part(intake, E'\t', 2) = 'tool_result' and not starts_with(split_part(intake, E'\t', 4), 'MCP server')
end;
