-- One row per repository, branch and day of work on it, with that day's start.
create or replace view branch_day as
select repository, branch, team_midnight(min(at)) as starts_at
from daily_charge
group by repository, branch, day;
