-- The folders whose names the current login has sent, so that it can take back a private one's.
create or replace view own_project with (security_barrier) as
select machine, project, branches
from stored_folder
where machine = any(array(select machine from machine where login = session_user))

union all

select machine, value as project, array_agg(distinct coalesce(step.branch, '')) as branches
from inbox_context_fact as fact
left join inbox_sighting as step using (pushed_by, context_key)
where pushed_by = session_user and kind in ('cwd', 'folder') and value <> ''
group by machine, value;
