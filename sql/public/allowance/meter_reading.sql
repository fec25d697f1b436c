-- One row per sighting of the weekly meter, repeats included. A weekly limit hit is a reading of 100%.
-- A typed reading has an id, and has no account if it is the default account's. The others have a machine.
create or replace view meter_reading as
select
    at,
    used_percent,
    'typed' as source,
    null::timestamptz as resets_at,
    id,
    account,
    null::text as machine,
    null::bigint as context_key,
    null::timestamptz as session_started_at
from typed_reading
union all
select
    at,
    least(used_percent, 100) as used_percent,
    source collate "default" as source,
    resets_at,
    null as id,
    account collate "default" as account,
    machine collate "default" as machine,
    context_key,
    session_started_at
from account_sighting
where limit_type = 'seven_day' and limit_name = '' and account is not null;
