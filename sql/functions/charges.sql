-- One row per billed call from `since` up to `until`, of one seat or all, less any machines left out.
create or replace function charges(
    since timestamptz, until timestamptz, only_seat text default null, without_machines text[] default null
) returns setof charge
language sql stable parallel safe
begin atomic
    select * from charge
    where at >= since and at < until
        and (only_seat is null or seat = only_seat)
        and (without_machines is null or machine <> all(without_machines));
end;
