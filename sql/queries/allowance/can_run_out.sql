-- The accounts that have a budget, or a meter that was read in the last five weeks.
with recent as not materialized (
    select id, account from meter_reading where at between %(now)s - interval '5 weeks' and %(now)s
)

select name
from account
where budget_usd is not null
    or not paid_by_key and name in (select account from recent where id is null)
    or not paid_by_key and typed_names && array(select coalesce(account, '') from recent where id is not null);
