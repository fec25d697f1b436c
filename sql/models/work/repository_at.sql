-- One row, or none: the repository of a step or an event, from its context's folder and its own if it has one.
create or replace function repository_at(on_machine text, first_folder text, its_remote text, folder text)
returns table (repository text)
language sql stable parallel safe
begin atomic
    select repository from project_repository
    where machine = on_machine
        and project = coalesce(nullif(folder, ''), first_folder)
        and remote = case when folder = '' then coalesce(its_remote, '') else '' end;
end;
