-- One row per group of the steps from `since` up to `until`. It has a column for each dimension in
-- seatmeter/db/dimensions.py, which is null unless `by` names it.
-- These dimensions come before the sums and all others after them, so that a new one moves no column.
{% set first = "seat machine project model effort agent_type trigger kind context day week position context_size
    rebuild_cause".split() %}
{% set later = dimensions | reject("in", first) | list %}
{% macro if_asked(name) %}case when '{{ name }}' = any(by) then {{ dimensions[name].value }} end{% endmacro %}
create or replace function totals(since timestamptz, until timestamptz, by text[])
returns table (
    {% for name in first %}"{{ name }}" {{ dimensions[name].type }}, {% endfor %}
    steps bigint, input_tokens bigint, cache_read_tokens bigint, cache_write_tokens bigint,
    output_tokens bigint, cost_usd float8, unpriced_steps bigint, context_tokens bigint,
    wake_ups bigint, idle_wake_ups bigint, rebuild_usd float8
    {% for name in later %}, "{{ name }}" {{ dimensions[name].type }}{% endfor %}
)
language sql stable parallel safe
begin atomic
    select
        {% for name in first %}{{ if_asked(name) }} as {{ name }}, {% endfor %}
        sum(steps) as steps,
        sum(input_tokens) as input_tokens,
        sum(cache_read_tokens) as cache_read_tokens,
        sum(cache_write_tokens) as cache_write_tokens,
        sum(output_tokens) as output_tokens,
        coalesce(sum(cost_usd), 0) as cost_usd,
        sum(unpriced_steps) as unpriced_steps,
        sum(context_tokens) as context_tokens,
        count(*) filter (where starts_wake_up) as wake_ups,
        count(*) filter (where starts_wake_up and idle) as idle_wake_ups,
        coalesce(sum(rebuild_usd) filter (where rebuilt_tokens > 0), 0) as rebuild_usd
        {% for name in later %}, {{ if_asked(name) }} as {{ name }}{% endfor %}
    from opaque_charges(since, until)
    group by {% for name in first + later %}{{ if_asked(name) }}{{ ", " if not loop.last }}{% endfor %};
end;
