-- These folders, and the names that a client may give their projects: the path with a dash for all but letters and digits.
create or replace function project_names(folders text[]) returns text[]
language sql immutable
return folders || array(select regexp_replace(unnest(folders), '[^a-zA-Z0-9]', '-', 'g'));
