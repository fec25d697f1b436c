-- One row per billed call, with what the policies that leave its history alone would have saved on it, less what
-- they add. docs/advice.md has the assumptions.
{% macro usd_at(price) %}
call_usd(
    input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, searches, {{ price }}.input_rate,
    {{ price }}.cache_read_rate,
    write_rate(
        cache_write_tokens, cache_write_1h_tokens, hour_cache, {{ price }}.cache_write_5m_rate,
        {{ price }}.cache_write_1h_rate
    ),
    {{ price }}.output_rate, {{ price }}.search_rate
)
{% endmacro %}
create or replace function call_savings(
    since timestamptz, until timestamptz, only_seat text, output_cut float8, summary integer, other_model text
)
returns table (
    context_key bigint, step_key bigint, context text, seat text, is_subagent boolean, idle boolean, trigger text,
    rebuild_cause text, steps integer, gap interval, starts_wake_up boolean, context_tokens integer,
    rebuilt_tokens integer, cost_usd float8, rebuild_usd float8, swap text, activity text,
    no_idle_usd float8, less_output_usd float8, hour_cache_usd float8, five_minute_cache_usd float8,
    compact_before_pause_usd float8, steady_setup_usd float8, cheaper_model_usd float8,
    subagent_model_usd float8, standard_speed_usd float8, cache_read_usd float8, output_usd float8
)
language sql stable parallel safe
begin atomic
    with tried as materialized (
        select model as used_model, tried_model, tried_model || ' for ' || model as swap
        from model, coalesce(other_model, cheaper_model(model)) as tried_model
    )

    select
        c.context_key, c.step_key, c.context, c.seat, c.is_subagent, c.idle, c.trigger,
        c.rebuild_cause, c.steps, c.gap, c.starts_wake_up, c.context_tokens,
        c.rebuilt_tokens, c.cost_usd, c.rebuild_usd, swap,
        activity_of(kind, actions, intake, (select todo_tools())) as activity,
        case
            when idle then cost_usd
            when kept_warm and rebuilt_tokens = 0 then -token_usd(own_read_tokens, rebuild_rate - c.cache_read_rate)
        end as no_idle_usd,
        case when kind <> 'compaction' then output_cut * token_usd(estimated_output_tokens, c.output_rate) end
            as less_output_usd,
        case when can_choose_lifetime and not hour_cache then lifetime_usd end as hour_cache_usd,
        case when can_choose_lifetime and hour_cache then lifetime_usd end as five_minute_cache_usd,
        -- The compaction reads the context and writes a summary. A shorter pause is left to the one-hour cache.
        case when not is_subagent and rebuild_cause = 'expired' and (gap > '1 hour' or implicit_cache) then greatest(
            token_usd(
                least(rebuilt_tokens, previous_prompt_tokens - boot_or_median(likely_boot_tokens) - summary), rebuild_rate
            ) - token_usd(previous_prompt_tokens, c.cache_read_rate) - token_usd(summary, c.output_rate),
            0
        ) end as compact_before_pause_usd,
        -- The client and the agent make changes of their own: to the tools at any time, and to the model within a turn.
        case when rebuild_cause in ('model_changed', 'effort_changed') and starts_wake_up and trigger in ('human', 'script')
            -- After a pause that outlasted the cache, the history had to be written again anyway.
            and gap <= cache_lifetime(c.model, implicit_cache, hour_cache)
            then rebuild_usd
        end as steady_setup_usd,
        -- A call that already costs less than it would on the other model stays as it is.
        greatest(cost_usd - tried_usd, 0) as cheaper_model_usd,
        case when is_subagent then greatest(cost_usd - tried_usd, 0) - case
            -- On another model than its parent's, it could not have started from the parent's cache.
            when position = 1 and cycle = 0 and part = 0
                and runtime in (select runtime from client where record['subagents_share_cache']::boolean)
            then token_usd(
                cache_read_tokens, case when implicit_cache then p.input_rate else p.cache_write_5m_rate end - p.cache_read_rate
            )
            else 0
        end end as subagent_model_usd,
        case when c.fast then cost_usd - {{ usd_at("standard") }} end as standard_speed_usd,
        c.cache_read_usd, c.output_usd
    from charges(since, until, only_seat) as c
    cross join lateral (
        select
            runtime in (select runtime from client where record['has_cache_setting']::boolean)
                and not implicit_cache and not is_subagent as can_choose_lifetime,
            -- Other sessions keep a part of the boot in the cache, whatever this one does.
            greatest(cache_read_tokens - coalesce(boot_read_tokens, 0), 0) as own_read_tokens,
            input_tokens + cache_read_tokens + cache_write_tokens as prompt_tokens
    ) as cached
    cross join lateral (
        select other_lifetime_usd(
            hour_cache, gap, rebuild_cause, cache_write_tokens, rebuilt_tokens, own_read_tokens,
            c.cache_read_rate, cache_write_rate, c.cache_write_5m_rate, c.cache_write_1h_rate
        ) as lifetime_usd
    ) as other_cache
    left join tried on used_model = c.model
    left join lateral price_of(tried_model, false, c.us_only, c.at, prompt_tokens) as p on true
    left join lateral price_of(case when c.fast then c.model end, false, c.us_only, c.at, prompt_tokens) as standard on true
    cross join lateral (select {{ usd_at("p") }} as tried_usd) as repriced;
end;
