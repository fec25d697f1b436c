-- One row per question: what its calls cost, less what they would have cost as things were before a shift.
-- `questions` is a JSON list of shifts, each with a stretch of time and the contexts that it touched.
with question as materialized (
    select q.*, first_step.carried_output_tokens as older_output_tokens
    from (
        select
            number, at, since, until, unnest(contexts) as context_key, setting, before, after, factor, tokens,
            shared_tokens, tool, least_cut, most_cut
        from jsonb_to_recordset(%(questions)s) as asked (
            number integer, at timestamptz, since timestamptz, until timestamptz, contexts bigint[], setting text,
            before text, after text, factor float8, tokens integer, shared_tokens integer, tool text,
            least_cut float8, most_cut float8
        )
    ) as q
    cross join lateral (
        select * from step where context_key = q.context_key and at >= q.at and part = 0 order by at limit 1
    ) as first_step
),

touched as not materialized (
    select
        c.*, q.number, q.setting, q.before, q.after, q.factor, q.tokens, q.shared_tokens, q.tool,
        q.least_cut, q.most_cut,
        -- What the call paid for a token of its history.
        case when c.rebuilt_tokens > 0 then c.rebuild_rate else c.cache_read_rate end as history_rate,
        -- The output since the shift that the call carries. A context that gets compacted fills up either way.
        case when c.cycle = 0 then c.carried_output_tokens - q.older_output_tokens else 0 end as later_output_tokens
    from question as q
    join charges(%(since)s, %(until)s) as c on c.context_key = q.context_key and c.at >= q.since and c.at < q.until
),

-- The old model's rates, or the old speed's.
repriced as (
    select number, cost_usd - call_usd(
        input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, searches, p.input_rate, p.cache_read_rate,
        write_rate(cache_write_tokens, cache_write_1h_tokens, hour_cache, p.cache_write_5m_rate, p.cache_write_1h_rate),
        p.output_rate, p.search_rate
    ) as usd
    from touched as t
    left join lateral price_of(
        case when setting = 'model' then before else t.model end,
        case when setting = 'speed' then before = 'fast' else t.fast end,
        t.us_only, t.at, input_tokens + cache_read_tokens + cache_write_tokens
    ) as p on true
    where %(settings)s && '{model, speed}'::text[] and setting in ('model', 'speed')
        and case when setting = 'model' then t.model = after else t.fast = (after = 'fast') end
),

resized as (
    select number, case
        when setting = 'cache_lifetime' and hour_cache = (after = '1h') then other_lifetime_usd(
            hour_cache, gap, rebuild_cause, cache_write_tokens, rebuilt_tokens,
            greatest(cache_read_tokens - coalesce(boot_read_tokens, 0), 0),
            cache_read_rate, cache_write_rate, cache_write_5m_rate, cache_write_1h_rate
        )
        -- The boot grew by `tokens`. A call that did not find its boot in the cache paid for them in full, except for
        -- the `shared_tokens` that other sessions keep there.
        when setting = 'boot' then case
            when cache_read_tokens >= 0.9 * after::integer then token_usd(tokens, cache_read_rate)
            when cache_read_tokens = 0 then token_usd(tokens, rebuild_rate)
            else token_usd(shared_tokens, cache_read_rate) + token_usd(tokens - shared_tokens, rebuild_rate)
        end
        -- Output would have been `factor` times as long. It is paid for when written, when cached, and in later steps.
        when setting in ('effort', 'output') and steps = 1 then (1 - factor) * (
            token_usd(estimated_output_tokens, output_rate + rebuild_rate) + token_usd(later_output_tokens, history_rate)
        )
        -- There would have been `factor` times as many of these misses, or of the calls that write a summary.
        when setting = 'misses' and is_unexplained(rebuild_cause) then (1 - factor) * rebuild_usd
        when setting = 'compaction' and kind = 'compaction' then (1 - factor) * cost_usd
        else 0
    end as usd
    from touched
    where not %(settings)s <@ '{model, speed, tool_limit}'::text[] and setting not in ('model', 'speed')
),

-- Each step's size, had its context never been compacted.
uncompacted as (
    select *, context_tokens + sum(shed) over (partition by number, context_key order by at) as whole
    from (
        select
            number, context_key, at, before, tokens, context_tokens, history_rate,
            -- A compaction leaves `tokens`, which must be cached again.
            token_usd(tokens - coalesce(boot_read_tokens, 0), rebuild_rate - cache_read_rate) as compaction_usd,
            case when position = 1 then coalesce(lag(context_tokens) over steps - context_tokens, 0) else 0 end as shed
        from touched
        where 'compaction' = any(%(settings)s) and setting = 'compaction' and steps = 1
        window steps as (partition by number, context_key order by at)
    ) as shedding
),

-- It is then compacted so many `times` at the old size. If we saw none, that is the largest window of any model.
compacted as (
    select number, token_usd(context_tokens - whole + times * room, history_rate) + compaction_usd * (
        (shed > 0)::integer - coalesce(times - lag(times) over (partition by number, context_key order by at), 0)
    ) as usd
    from uncompacted
    cross join lateral (select greatest(coalesce(before::integer, 1000000) - tokens, 1) as room) as sized
    cross join lateral (select greatest(whole - tokens, 0) / room as times) as counted
),

-- Each result that a limit cut, or would have cut, is `tokens` longer than it would have been. Later steps carry that.
limited as (
    select number, token_usd(
        tokens, is_cut::integer * (rebuild_rate - history_rate) + history_rate * count(*) filter (where is_cut) over so_far
    ) as usd
    from touched
    cross join lateral (
        select case when has_large_result(intake) and split_part(intake, E'\t', 3) = tool then
            large_result(intake, context_tokens - previous_prompt_tokens) between least_cut and most_cut
        end is true as is_cut
    ) as judged
    where 'tool_limit' = any(%(settings)s) and setting = 'tool_limit' and steps = 1
    window so_far as (partition by number, context_key, cycle order by at)
)

select number, sum(usd) as usd
from (table repriced union all table resized union all table compacted union all table limited) as parts
group by number;
