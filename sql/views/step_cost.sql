-- One row per step, with any further calls billed with it.
create or replace view step_cost as
select
    at, day, week_start, seat, machine, project, agent_type, context, message_id,
    max(model) filter (where part = 0) as model,
    effort, kind, actions, trigger, idle, cycle, position, gap,
    bool_or(is_boot) as is_boot,
    sum(context_tokens) as context_tokens,
    sum(input_tokens) as input_tokens,
    sum(cache_read_tokens) as cache_read_tokens,
    sum(cache_write_tokens) as cache_write_tokens,
    sum(output_tokens) as output_tokens,
    not finished as output_is_lower_bound,
    sum(rebuilt_tokens) as rebuilt_tokens,
    max(rebuild_cause) as rebuild_cause,
    sum(rebuild_usd) as rebuild_usd,
    sum(cost_usd) as cost_usd,
    context_key,
    step_key
from charge
group by
    at, step_key, context_key, day, week_start, seat, machine, project, agent_type, context, message_id,
    effort, kind, actions, trigger, idle, cycle, position, gap, finished;
