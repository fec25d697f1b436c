-- The accounts that have a budget, or a meter of a week or longer that was read in the last five weeks.
select name
from account
where budget_usd is not null or billing = 'subscription' and (
    typed_names && array(
        select coalesce(account, '') from typed_reading where at between %(now)s - interval '5 weeks' and %(now)s
    )
    or exists (
        select from sightings_of(name, machines, %(now)s - interval '5 weeks', %(now)s)
        where limit_name = '' and meter_length(limit_type) >= interval '168 hours'
        offset 0
    )
);
