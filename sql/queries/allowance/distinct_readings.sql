-- One row per typed reading, and per figure that a machine saw for a reset since a time, at its first sighting.
select id, min(at) as at, used_percent, source, machine, account, min(resets_at) as resets_at
from meter_reading
where at >= %s or source = 'typed'
group by id, used_percent, source, machine, account, date_trunc('hour', resets_at + interval '30 minutes')
order by min(at), id, used_percent;
