-- One row per billed call, with what each policy would have saved on it, less what the policy adds.
-- docs/advice.md has the assumptions. `shared` is the part of the boot that other sessions keep in the cache.
create or replace function call_savings(
    since timestamptz, until timestamptz, only_seat text,
    compact_at integer, output_cut float8, handover integer, summary integer, other_model text
)
returns table (
    context_key bigint, context text, seat text, runtime text, is_subagent boolean, idle boolean, trigger text,
    rebuild_cause text, steps integer, gap interval, starts_wake_up boolean, context_tokens integer,
    inherited_tokens integer, rebuilt_tokens integer, cost_usd float8, output_usd float8, rebuild_usd float8,
    fresh_shed integer, compact_shed integer, restarts boolean, compacts boolean, tried_model text,
    fresh_usd float8, compact_usd float8, no_idle_usd float8, less_output_usd float8, hour_cache_usd float8,
    five_minute_cache_usd float8, compact_before_pause_usd float8, steady_setup_usd float8, cheaper_model_usd float8
)
language sql stable parallel safe
begin atomic
    with booted as (
        select
            *,
            boot_or_median(likely_boot_tokens) as boot,
            coalesce(boot_read_tokens, 0) as shared,
            part = 0 and not is_subagent as is_main_step,
            runtime = 'claude_code' and not implicit_cache and not is_subagent as can_choose_lifetime,
            -- Where the client bills no cache writes, the rebuilt tokens are among the uncached ones.
            input_tokens - rebuilt_tokens * implicit_cache::integer as uncached,
            rebuild_rate - cache_read_rate as rewrite_rate
        from charges(since, until, only_seat)
    ),

    -- The history that a step would have shed. A compaction sheds `room` tokens each time that so many have come in.
    shed as (
        select
            booted.*,
            greatest(inherited_tokens - boot - handover, 0) * is_main_step::integer as fresh_shed,
            greatest(context_tokens - boot - summary, 0) / room * room * is_main_step::integer as compact_shed,
            greatest(previous_prompt_tokens - boot - summary, 0) / room * room as previous_shed,
            tried.model as tried_model
        from booted
        cross join lateral greatest(compact_at - boot - summary, summary, 1) as room
        left join (
            select model as used, coalesce(other_model, cheaper_model(model)) as model from model offset 0
        ) as tried on tried.used = booted.model
        -- Each `offset 0` has the expressions above it worked out once, and not again in each of their uses.
        offset 0
    )

    select
        s.context_key, s.context, s.seat, s.runtime, s.is_subagent, s.idle, s.trigger,
        s.rebuild_cause, s.steps, s.gap, s.starts_wake_up, s.context_tokens,
        s.inherited_tokens, s.rebuilt_tokens, s.cost_usd, s.output_usd, s.rebuild_usd,
        fresh_shed,
        compact_shed,
        starts_task and fresh_shed > 0 as restarts,
        compact_shed > previous_shed as compacts,
        tried_model,
        case
            when starts_task and fresh_shed > 0 then cost_usd - call_usd(
                0, shared, context_tokens - fresh_shed - shared, output_tokens + handover, searches,
                s.input_rate, s.cache_read_rate, rebuild_rate, s.output_rate, s.search_rate
            )
            else shed_usd(
                fresh_shed, rebuilt_tokens, cache_read_tokens, uncached, rebuild_rate, s.cache_read_rate, s.input_rate
            )
        end as fresh_usd,
        shed_usd(compact_shed, rebuilt_tokens, cache_read_tokens, uncached, rebuild_rate, s.cache_read_rate, s.input_rate)
            - case when compact_shed > previous_shed then
                compaction_usd(compact_at, summary, s.cache_read_rate, s.output_rate)
                + token_usd(boot + summary - shared, rewrite_rate)
            else 0 end as compact_usd,
        case
            when idle then cost_usd
            when kept_warm and rebuilt_tokens = 0 then -token_usd(greatest(cache_read_tokens - shared, 0), rewrite_rate)
        end as no_idle_usd,
        output_cut * token_usd(estimated_output_tokens, s.output_rate) * (kind <> 'compaction')::integer
            as less_output_usd,
        case when can_choose_lifetime and not hour_cache then
            token_usd(cache_write_tokens, cache_write_rate - s.cache_write_1h_rate)
            + case when rebuild_cause = 'expired' and gap between '5 minutes' and '1 hour'
                then token_usd(rebuilt_tokens, s.cache_write_1h_rate - s.cache_read_rate) else 0 end
        end as hour_cache_usd,
        case when can_choose_lifetime and hour_cache then
            token_usd(cache_write_tokens, cache_write_rate - s.cache_write_5m_rate)
            - case when gap > '5 minutes' and rebuilt_tokens = 0
                then token_usd(greatest(cache_read_tokens - shared, 0), s.cache_write_5m_rate - s.cache_read_rate)
                else 0 end
        end as five_minute_cache_usd,
        -- A shorter pause is left to the one-hour cache, where the client offers it.
        case when is_main_step and rebuild_cause = 'expired' and (gap > '1 hour' or implicit_cache) then greatest(
            token_usd(least(rebuilt_tokens, previous_prompt_tokens - boot - summary), rebuild_rate)
            - compaction_usd(previous_prompt_tokens, summary, s.cache_read_rate, s.output_rate),
            0
        ) end as compact_before_pause_usd,
        case when rebuild_cause in ('model_changed', 'effort_changed', 'tools_changed') then rebuild_usd end
            as steady_setup_usd,
        -- The other model is never taken for a step that already costs less.
        greatest(cost_usd - call_usd(
            input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, searches, p.input_rate, p.cache_read_rate,
            write_rate(cache_write_tokens, cache_write_1h_tokens, hour_cache, p.cache_write_5m_rate, p.cache_write_1h_rate),
            p.output_rate, p.search_rate
        ), 0) as cheaper_model_usd
    from shed as s
    left join lateral price_of(tried_model, false, s.us_only, s.at, input_tokens + cache_read_tokens + cache_write_tokens)
        as p on true;
end;
