-- The folders whose names are stored for the current login's machines, so that it can take back a private one's.
create or replace view own_project with (security_barrier) as
select distinct machine, project
from context
where machine = any(array(select machine from machine where login = session_user));
