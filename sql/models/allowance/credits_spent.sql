-- One row per fall of an account's balance of credits, with the context that saw it.
-- Sessions that run side by side hear of a fall at different moments, so only a new low counts. A run of readings starts
-- afresh when credits are bought, and after a day without one, since they may have been spent elsewhere.
create or replace function credits_spent(of_account text, machines text[], since timestamptz, until timestamptz)
returns table (at timestamptz, context_key bigint, credits float8)
language sql stable parallel safe
begin atomic
    with balance as (
        select
            at, context_key, credit_balance,
            credit_balance >= lag(credit_balance) over in_order + 100
                or at > lag(at) over in_order + interval '1 day' as starts_run
        from sightings_of(of_account, machines, since - interval '1 day', until)
        where credit_balance is not null
        window in_order as (order by at, credit_balance desc)
    ),

    numbered as (
        select *, count(*) filter (where starts_run) over (order by at, credit_balance desc) as run from balance
    ),

    fall as (
        select
            at, context_key,
            min(credit_balance) over (
                partition by run order by at, credit_balance desc rows between unbounded preceding and 1 preceding
            ) - credit_balance as credits
        from numbered
    )

    select at, context_key, credits from fall where credits > 0 and at >= since and at < until;
end;
