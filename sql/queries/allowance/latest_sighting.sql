-- One row: when any of these machines last saw a weekly meter.
select max((
    select max(at) from meter_sighting where machine = own.name and limit_type = 'seven_day' and limit_name = ''
)) as at
from unnest(%s::text[]) as own (name);
