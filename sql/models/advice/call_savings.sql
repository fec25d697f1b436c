-- One row per billed call, with what the policies that leave its history alone would have saved on it, less what
-- they add. docs/advice.md has the assumptions.
create or replace function call_savings(
    since timestamptz, until timestamptz, only_seat text, output_cut float8, summary integer, other_model text
)
returns table (
    context_key bigint, step_key bigint, context text, seat text, is_subagent boolean, idle boolean, trigger text,
    rebuild_cause text, steps integer, gap interval, starts_wake_up boolean, context_tokens integer,
    rebuilt_tokens integer, cost_usd float8, rebuild_usd float8, tried_model text,
    no_idle_usd float8, less_output_usd float8, hour_cache_usd float8, five_minute_cache_usd float8,
    compact_before_pause_usd float8, steady_setup_usd float8, cheaper_model_usd float8
)
language sql stable parallel safe
begin atomic
    with tried as materialized (
        select model as used_model, coalesce(other_model, cheaper_model(model)) as tried_model from model
    )

    select
        c.context_key, c.step_key, c.context, c.seat, c.is_subagent, c.idle, c.trigger,
        c.rebuild_cause, c.steps, c.gap, c.starts_wake_up, c.context_tokens,
        c.rebuilt_tokens, c.cost_usd, c.rebuild_usd, tried_model,
        case
            when idle then cost_usd
            when kept_warm and rebuilt_tokens = 0 then -token_usd(own_read_tokens, rebuild_rate - c.cache_read_rate)
        end as no_idle_usd,
        case when kind <> 'compaction' then output_cut * token_usd(estimated_output_tokens, c.output_rate) end
            as less_output_usd,
        case when can_choose_lifetime and not hour_cache then
            token_usd(cache_write_tokens, cache_write_rate - c.cache_write_1h_rate)
            + case when rebuild_cause = 'expired' and gap between '5 minutes' and '1 hour'
                then token_usd(rebuilt_tokens, c.cache_write_1h_rate - c.cache_read_rate) else 0 end
        end as hour_cache_usd,
        case when can_choose_lifetime and hour_cache then
            token_usd(cache_write_tokens, cache_write_rate - c.cache_write_5m_rate)
            - case when gap > '5 minutes' and rebuilt_tokens = 0
                then token_usd(own_read_tokens, c.cache_write_5m_rate - c.cache_read_rate) else 0 end
        end as five_minute_cache_usd,
        -- The compaction reads the context and writes a summary. A shorter pause is left to the one-hour cache.
        case when not is_subagent and rebuild_cause = 'expired' and (gap > '1 hour' or implicit_cache) then greatest(
            token_usd(
                least(rebuilt_tokens, previous_prompt_tokens - boot_or_median(likely_boot_tokens) - summary), rebuild_rate
            ) - token_usd(previous_prompt_tokens, c.cache_read_rate) - token_usd(summary, c.output_rate),
            0
        ) end as compact_before_pause_usd,
        -- The client and the agent make changes of their own: to the tools at any time, and to the model within a turn.
        case when rebuild_cause in ('model_changed', 'effort_changed') and starts_wake_up and trigger in ('human', 'script')
            then rebuild_usd
        end as steady_setup_usd,
        -- A call that already costs less than it would on the other model stays as it is.
        greatest(cost_usd - call_usd(
            input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, searches, p.input_rate, p.cache_read_rate,
            write_rate(cache_write_tokens, cache_write_1h_tokens, hour_cache, p.cache_write_5m_rate, p.cache_write_1h_rate),
            p.output_rate, p.search_rate
        ), 0) as cheaper_model_usd
    from charges(since, until, only_seat) as c
    cross join lateral (
        select
            runtime in (select runtime from client where record['has_cache_setting']::boolean)
                and not implicit_cache and not is_subagent as can_choose_lifetime,
            -- Other sessions keep a part of the boot in the cache, whatever this one does.
            greatest(cache_read_tokens - coalesce(boot_read_tokens, 0), 0) as own_read_tokens
    ) as cached
    left join tried on used_model = c.model
    left join lateral price_of(tried_model, false, c.us_only, c.at, input_tokens + cache_read_tokens + cache_write_tokens)
        as p on true;
end;
