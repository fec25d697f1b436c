-- A laptop sends again what a restore has taken away, but a runner is gone. So its time since the backup is unknown.
insert into lost_span (machine, folder, starts_at, ends_at)
select machine, '' as folder, backup.at, %(now)s
from machine
cross join (select max(attempted_at) as at from machine) as backup
where temporary and not retired and backup.at < %(now)s
on conflict (machine, folder, starts_at) do update set ends_at = excluded.ends_at
