-- One row: how many steps a context has, when it worked, and its first prompt. It reads only the two ends.
create or replace function context_work(key bigint)
returns table (
    steps integer, logins text[], started_at timestamptz, ended_at timestamptz, prompted boolean,
    opens_with_prompt boolean, first_prompt_tokens integer, first_read_tokens integer
)
language sql stable
begin atomic
    select
        coalesce(tally.steps, 0) as steps,
        coalesce(tally.logins, '{}') as logins,
        first.at as started_at,
        last.at as ended_at,
        last.wake_up > 0 as prompted,
        first.wake_up > 0 as opens_with_prompt,
        case when first.cycle = 0 and first.position = 1 then first.prompt_tokens end as first_prompt_tokens,
        case when first.cycle = 0 and first.position = 1 then first.cache_read_tokens end as first_read_tokens
    from (select) as one_row
    left join lateral (select * from step_tally where context_key = key limit 1) as tally on true
    left join lateral (select * from step where context_key = key order by at, part, position limit 1) as first on true
    left join lateral (select * from step where context_key = key order by at desc limit 1) as last on true;
end;
