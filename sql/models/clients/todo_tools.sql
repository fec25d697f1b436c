-- The tools with which any client's agent keeps a to-do list.
create or replace function todo_tools() returns text[]
language sql stable parallel safe
return array(select jsonb_array_elements_text(record['todo_tools']) from client);
