-- A step that names no login was paid by that of its context.
create or replace function login_of(of_step text, of_context text) returns text
language sql immutable parallel safe
return coalesce(nullif(of_step, ''), of_context, '');
