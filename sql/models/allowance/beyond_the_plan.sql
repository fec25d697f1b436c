-- One row per seat and repository, with what a subscription paid beyond its plan: credits, or else extra usage.
-- `cost_usd` is the list price of the steps past the limit, and of fast mode where the client bills that apart.
-- Where the client logs a balance, `credits` is how far that fell. Where it does not, they are worked out from the cost.
create or replace function beyond_the_plan(of_account text, machines text[], since timestamptz, until timestamptz)
returns table (
    seat text, repository text, steps bigint, cost_usd float8, credits float8, paid_usd float8, is_estimate boolean
)
language sql stable parallel safe
begin atomic
    with plan as materialized (
        select
            past_the_limit(of_account, machines, since, until) as spans,
            nullif((c.record ->> 'credits_per_usd')::float8, 0) as credits_per_usd,
            coalesce((c.record ->> 'fast_mode_uses_allowance')::boolean, false) as covers_fast_mode,
            -- A client that sells credits lets a turn finish for nothing, so without any credits nothing was paid.
            coalesce((
                select bool_or(credit_balance is not null)
                from sightings_of(of_account, machines, since - interval '1 day', until)
                where limit_type in ('credits', 'credits_only')
            ), (c.record ->> 'credits_per_usd')::float8 > 0, false) as logs_balance
        from account as a
        left join client as c on c.runtime = a.runtime
        where a.name = of_account
    ),

    part as (
        select seat, repository, steps, cost_usd, 0 as credits
        from charges(since, until)
        where machine collate "C" = any(machines) and coalesce(account = of_account, false)
            and (at <@ (select spans from plan) or fast and not (select covers_fast_mode from plan))
        union all
        select c.seat, coalesce(r.repository, 'unknown'), 0, 0, credits
        from credits_spent(of_account, machines, since, until)
        join context as c using (context_key)
        left join project_repository as r
            on (r.machine, r.project, r.remote) = (c.machine, c.project, coalesce(c.remote, ''))
    ),

    summed as (
        select seat, repository, sum(steps) as steps, coalesce(sum(cost_usd), 0) as cost_usd, sum(credits) as credits
        from part
        group by seat, repository
    )

    select
        seat,
        repository,
        steps,
        cost_usd,
        case when logs_balance then credits else cost_usd * credits_per_usd end as credits,
        case when logs_balance then credits / credits_per_usd else cost_usd end as paid_usd,
        not logs_balance as is_estimate
    from summed, plan;
end;
