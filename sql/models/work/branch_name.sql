-- A client logs HEAD where it is on no branch, or in no repository.
create or replace function branch_name(logged text) returns text
language sql immutable parallel safe
return case when logged in ('', 'HEAD') then 'unknown' else logged end;
