-- One row per runtime, machine and login that has steps, the first used first.
-- Every command reads this. Jumping through the index from one set of logins to the next takes a few look-ups,
-- where grouping would read every context.
create or replace view logins_seen as
with recursive login_set as (
    (
        select runtime, machine, logins, started_at
        from context
        where started_at is not null
        order by runtime, machine, logins, started_at
        limit 1
    )
    union all
    select following.runtime, following.machine, following.logins, following.started_at
    from login_set as previous
    cross join lateral (
        select runtime, machine, logins, started_at
        from context
        where started_at is not null
            and (runtime, machine, logins) > (previous.runtime, previous.machine, previous.logins)
        order by runtime, machine, logins, started_at
        limit 1
    ) as following
)

select runtime, machine, login
from login_set, unnest(logins) with ordinality as used (login, place)
group by runtime, machine, login
order by min(started_at), min(place), runtime, machine, login;
