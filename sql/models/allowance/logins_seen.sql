-- One row per runtime, machine and login that has steps, the first used first.
-- Every command reads this. Jumping through the index from one set of logins to the next takes a few look-ups,
-- where grouping would read every context.
create or replace view logins_seen as
with recursive started as not materialized (
    select runtime, machine, hash_array_extended(logins, 0) as logins_hash, started_at, logins
    from context
    where started_at is not null
),

login_set as (
    (select * from started order by runtime, machine, logins_hash, started_at limit 1)
    union all
    select following.*
    from login_set as previous
    cross join lateral (
        select *
        from started
        where (runtime, machine, logins_hash) > (previous.runtime, previous.machine, previous.logins_hash)
        order by runtime, machine, logins_hash, started_at
        limit 1
    ) as following
)

select runtime, machine, login
from login_set, unnest(logins) with ordinality as used (login, place)
group by runtime, machine, login
order by min(started_at), min(place), runtime, machine, login;
