-- At most one row: the first of the user's seat rules that matches.
create or replace function ruled_seat(names text[], cwd text, machine text, agent_types text[])
returns table (seat text, rank integer)
language sql stable
begin atomic
    select seat, rank
    from seat_rule
    where (session_pattern is null or exists (select from unnest(names) as name where name ~ session_pattern))
        and (cwd_pattern is null or cwd ~ cwd_pattern)
        and (machine_pattern is null or machine ~ machine_pattern)
        and (agent_type_pattern is null or exists (select from unnest(agent_types) as type where type ~ agent_type_pattern))
    order by rank
    limit 1;
end;
