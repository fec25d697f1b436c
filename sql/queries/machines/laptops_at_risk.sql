-- One row per laptop that has been silent for so long that a clean-up may soon delete work that it has not sent.
-- The warning comes four days ahead. In the first week of silence, it waits until files can really be deleted.
select machine, synced_at, keeps_days
from machine
cross join lateral (
    select min(nullif((folder ->> 'keeps_days')::float8, 0)) as keeps_days from jsonb_array_elements(folders) as folder
) as shortest
where pushes and not temporary and machine not in (select machine from departed_machines(%(now)s))
    and extract(epoch from %(now)s - synced_at) / 86400 >= least(keeps_days, greatest(keeps_days - 4, 7))
    and keeps_days is not null
order by machine
