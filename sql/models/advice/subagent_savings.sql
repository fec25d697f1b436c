-- One row per subagent run and policy that would have saved on its boot. `tokens` is the boot that it would have saved.
create or replace function subagent_savings(since timestamptz, until timestamptz)
returns table (context_key bigint, policy text, usd float8, tokens float8)
language sql stable
begin atomic
    with run as materialized (
        select
            run.*, agent_type = record ->> 'wide_agent' as is_wide,
            row_number() over (partition by parent_key, fan_out order by boot_usd desc, context_key) as place,
            -- Where the seat ran no narrow agent, we take the least that the lab has seen it save.
            coalesce(
                avg(boot_tokens) filter (where agent_type = record ->> 'narrow_agent') over (partition by seat, runtime),
                0.8 * boot_tokens
            ) as narrow_boot_tokens
        from side_by_side_runs(since, until, null) as run
        left join client using (runtime)
        where boot_usd is not null
    )

    -- Where boots were at least three quarters of a fan-out's tokens, all but the dearest were needless.
    select context_key, 'one_subagent' as policy, boot_usd as usd, boot_tokens as tokens
    from run
    where fan_out_boot_share >= 0.75 and place > 1
    union all
    select
        context_key, 'narrow_agent', carried_boot_usd * (1 - narrow_boot_tokens / boot_tokens),
        boot_tokens - narrow_boot_tokens
    from run
    where is_wide and not wrote and boot_tokens > narrow_boot_tokens;
end;
