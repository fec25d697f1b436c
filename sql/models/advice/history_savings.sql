-- One row per main-thread step whose history a fresh context or an earlier compaction would have shortened, with what
-- each would have saved on it, less what it adds. docs/advice.md has the assumptions.
create or replace function history_savings(
    since timestamptz, until timestamptz, only_seat text, compact_at integer, handover integer, summary integer
)
returns table (
    context_key bigint, step_key bigint, trigger text, context_tokens integer, old_tokens integer,
    fresh_shed integer, compact_shed integer, restarts boolean, compacts boolean, fresh_usd float8, compact_usd float8
)
language sql stable parallel safe
begin atomic
    -- The tokens that a step would have shed. A compaction sheds `room` each time that so many have come in.
    with shed as (
        select
            c.*,
            boot,
            handed_over,
            -- The part of the boot that this session or another keeps in the cache.
            least(cache_read_tokens, boot) as shared,
            -- Where the client bills no cache writes, the rebuilt tokens are among the uncached ones.
            input_tokens - rebuilt_tokens * implicit_cache::integer as uncached,
            greatest(inherited_tokens - boot - handed_over, 0) as fresh_shed,
            greatest(context_tokens - boot - summary, 0) / room * room as compact_shed,
            greatest(previous_prompt_tokens - boot - summary, 0) / room * room as previous_shed
        from charges(since, until, only_seat) as c
        cross join lateral (
            -- A person who starts afresh writes no handover.
            select boot_or_median(likely_boot_tokens) as boot, handover * (trigger <> 'human')::integer as handed_over
        ) as booted
        cross join lateral (select greatest(compact_at - boot - summary, summary, 1) as room) as sized
        where part = 0 and not is_subagent and (inherited_tokens > boot + handed_over or context_tokens >= compact_at)
        -- This has the expressions above worked out once, and not again in each of their uses.
        offset 0
    ),

    -- What the step would have paid for input and for output, at its own rates.
    shorter as (
        select
            *,
            starts_task and fresh_shed > 0 as restarts,
            compact_shed > previous_shed as compacts,
            case
                when starts_task and fresh_shed > 0 then token_usd(shared, cache_read_rate)
                    + token_usd(context_tokens - fresh_shed - shared, rebuild_rate)
                else cost_usd - output_usd - shed_usd(
                    fresh_shed, rebuilt_tokens, cache_read_tokens, uncached, rebuild_rate, cache_read_rate, input_rate
                )
            end as fresh_input_usd,
            cost_usd - output_usd - shed_usd(
                compact_shed, rebuilt_tokens, cache_read_tokens, uncached, rebuild_rate, cache_read_rate, input_rate
            ) + case when compact_shed > previous_shed then
                token_usd(compact_at, cache_read_rate) + token_usd(boot + summary - shared, rebuild_rate - cache_read_rate)
            else 0 end as compact_input_usd
        from shed
    )

    -- A shorter prompt can also fall out of a model's long-context tier, which makes the whole step cheaper.
    select
        context_key, step_key, trigger, context_tokens, inherited_tokens - boot as old_tokens,
        fresh_shed, compact_shed, restarts, compacts,
        case when fresh_shed > 0 then
            cost_usd - fresh_input_usd * coalesce(fresh.input_rate / nullif(s.input_rate, 0), 1)
            - token_usd(output_tokens + handed_over * restarts::integer, fresh.output_rate)
        end as fresh_usd,
        case when compact_shed > 0 then
            cost_usd - compact_input_usd * coalesce(compact.input_rate / nullif(s.input_rate, 0), 1)
            - token_usd(output_tokens + summary * compacts::integer, compact.output_rate)
        end as compact_usd
    from shorter as s
    left join lateral price_of(s.model, s.fast, s.us_only, s.at, context_tokens - fresh_shed) as fresh on true
    left join lateral price_of(s.model, s.fast, s.us_only, s.at, context_tokens - compact_shed) as compact on true;
end;
