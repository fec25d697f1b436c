-- One row per sighting of an account's meters and limits. Only its own machines' rows are read, through their index.
create or replace function sightings_of(of_account text, machines text[], since timestamptz, until timestamptz)
returns setof account_sighting
language sql stable parallel safe
begin atomic
    select * from account_sighting where machine = any(machines) and at between since and until and account = of_account;
end;
