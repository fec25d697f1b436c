-- An account's typed readings of the last five weeks, and the last figure that a machine saw in that time.
with recent as not materialized (
    select id, at, account, used_percent, resets_at
    from meter_reading
    where at between %(now)s - interval '5 weeks' and %(now)s
)

select id, used_percent, null as reset_day
from recent
where id is not null and coalesce(account, '') = any(%(typed_names)s)
union all
(
    select id, used_percent, resets_at::date as reset_day
    from recent
    where id is null and account = %(account)s
    order by at desc
    limit 1
)
order by id;
