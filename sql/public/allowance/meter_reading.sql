-- One row per sighting of the weekly meter, repeats included. A weekly limit hit is a reading of 100%.
-- A typed reading has an id and may name an account; the others have a machine.
create or replace view meter_reading as
select
    at,
    used_percent,
    'typed' as source,
    null::timestamptz as resets_at,
    id,
    account,
    null::text as machine,
    null::bigint as context_key
from typed_reading
union all
select at, least(used_percent, 100), source, resets_at, null, null, machine, context_key
from meter_sighting
where limit_type = 'seven_day';
