-- One row per row of daily_tokens, at today's prices. Over whole days it adds up as `charge` does, from far fewer rows.
create or replace view daily_charge as
select
    d.at,
    d.day,
    date_trunc('week', d.day::timestamp)::date as week_start,
    d.seat,
    d.machine,
    d.runtime,
    a.account,
    d.project,
    coalesce(r.repository, 'unknown') as repository,
    d.branch,
    b.pull_requests[width_bucket(d.at, b.edges)] as pull_request,
    d.agent_type,
    d.model,
    d.effort,
    d.steps,
    d.unpriced_steps,
    d.context_tokens,
    d.input_tokens,
    d.cache_read_tokens,
    d.cache_write_tokens,
    d.output_tokens,
    d.estimated_output_tokens,
    p.output_rate,
    call_usd(
        d.input_tokens, d.cache_read_tokens, d.cache_write_tokens, d.output_tokens, d.searches,
        p.input_rate, p.cache_read_rate,
        write_rate(d.cache_write_tokens, d.cache_write_1h_tokens, false, p.cache_write_5m_rate, p.cache_write_1h_rate),
        p.output_rate, p.search_rate
    ) as cost_usd,
    a.billing
from daily_tokens as d
left join price as p using (model, fast, us_only, valid_from, min_prompt_tokens, from_time)
left join account_of as a using (runtime, machine, login)
left join lateral repository_at(d.machine, d.project, d.remote, d.folder) as r on true
left join branch_pull_requests as b using (repository, branch);
