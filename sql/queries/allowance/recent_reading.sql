-- One of an account's readings of the last five weeks, if it has any.
select
from meter_reading
where at between %(now)s - interval '5 weeks' and %(now)s
    and case when id is null then account = %(account)s else coalesce(account, '') = any(%(typed_names)s) end
limit 1;
