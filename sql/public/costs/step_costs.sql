-- One row per step from `since` up to `until`, with any further calls billed with it, and one per compaction.
-- A compaction has a cost but is no step, so its `steps` is 0.
create or replace function step_costs(since timestamptz, until timestamptz)
returns table (
    at timestamptz, day date, week_start date, seat text, machine text, project text, agent_type text,
    context text, message_id text, model text, effort text, kind text, actions text, trigger text, idle boolean,
    cycle integer, "position" integer, gap interval, is_boot boolean, context_tokens integer,
    input_tokens bigint, cache_read_tokens bigint, cache_write_tokens bigint, output_tokens bigint,
    output_is_lower_bound boolean, rebuilt_tokens integer, rebuild_cause text, rebuild_usd float8,
    cost_usd float8, context_key bigint, steps integer, runtime text, account text, repository text, branch text,
    pull_request text, skill text, session_id text, estimated_output_tokens bigint
)
language sql stable parallel safe
begin atomic
    select
        s.at, s.day, s.week_start, s.seat, s.machine, s.project, s.agent_type,
        s.context, s.message_id, s.model, s.effort, s.kind, s.actions, s.trigger, s.idle,
        s.cycle, s.position, s.gap, s.is_boot, s.context_tokens,
        s.input_tokens + coalesce(further.input_tokens, 0) as input_tokens,
        s.cache_read_tokens + coalesce(further.cache_read_tokens, 0) as cache_read_tokens,
        s.cache_write_tokens + coalesce(further.cache_write_tokens, 0) as cache_write_tokens,
        s.output_tokens + coalesce(further.output_tokens, 0) as output_tokens,
        not s.finished as output_is_lower_bound,
        s.rebuilt_tokens, s.rebuild_cause, s.rebuild_usd,
        coalesce(s.cost_usd + further.cost_usd, s.cost_usd, further.cost_usd) as cost_usd,
        s.context_key, s.steps, s.runtime, s.account, s.repository, s.branch, s.pull_request, s.skill, s.session_id,
        s.estimated_output_tokens + coalesce(further.output_tokens, 0) as estimated_output_tokens
    from charges(since, until) as s
    left join (
        select
            step_key,
            sum(input_tokens) as input_tokens,
            sum(cache_read_tokens) as cache_read_tokens,
            sum(cache_write_tokens) as cache_write_tokens,
            sum(output_tokens) as output_tokens,
            sum(cost_usd) as cost_usd
        from charges(since, until)
        -- With the column's own collation this matches a small index. Without, it is a search of all the steps.
        where part > 0 and kind collate "C" <> 'compaction'
        group by step_key
    ) as further on further.step_key = s.step_key
    where s.part = 0 or s.kind = 'compaction';
end;
