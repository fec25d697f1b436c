-- One row per sighting of a meter or a limit, with the account that it speaks of.
create or replace view account_sighting as
select
    m.at,
    a.account,
    m.runtime,
    m.machine,
    m.context_key,
    c.started_at as session_started_at,
    m.source,
    m.limit_type,
    m.limit_name,
    m.used_percent,
    m.resets_at,
    m.credit_balance
from meter_sighting as m
-- The limits keep these look-ups. As plain joins, they would read the whole team once for each account.
left join lateral (select * from context where context_key = m.context_key limit 1) as c on true
cross join lateral (
    -- A status line does not know the login, so it takes the one that its session was using.
    select coalesce(
        nullif(m.login, ''),
        case when cardinality(c.logins) > 1 then (
            select s.login from step as s where s.context_key = m.context_key and s.at <= m.at order by s.at desc limit 1
        ) end,
        c.logins[1],
        c.login,
        ''
    ) as login
) as used
left join lateral (
    select account
    from account_of
    where runtime = m.runtime and machine = coalesce(c.machine, m.machine) and login = used.login collate "C"
    limit 1
) as a on true;
