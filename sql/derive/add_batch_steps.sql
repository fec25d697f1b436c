-- Writes the batch's steps, and counts them.
create or replace function add_batch_steps() returns void
-- PL/pgSQL keeps the plan from one batch to the next.
language plpgsql
as $$
begin
    with added as (
        insert into step ({{ step | names }})
        select {{ step | names }} from batch_step
        returning context_key, at, login
    ),
    by_login as (
        select context_key, login, count(*) as steps, min(at) as first_at, max(at) as last_at
        from added
        group by context_key, login
    ),
    tallied as (
        insert into step_tally as tally (context_key, steps, logins)
        select context_key, sum(steps) as steps, array_agg(login order by first_at, login) as logins
        from by_login
        group by context_key
        on conflict (context_key) do update set
            steps = tally.steps + excluded.steps,
            logins = tally.logins || array(select login from unnest(excluded.logins) as login where login <> all(tally.logins))
    )
    insert into stale_span (starts_at, ends_at) select first_at, last_at from by_login;
end;
$$;
