-- One row per dimension, name in it, and seat. Each dimension's rows sum to the period's total.
-- The seat is null for the dimensions of the whole team, unless `each_seat` is true.
{% set of_team = "day model effort project repository".split() %}
{% set of_seat = "machine runtime kind trigger position context_size rebuild_cause activity".split() %}
{% set all = of_team + of_seat %}
create or replace function breakdown(
    since timestamptz, until timestamptz, only_seat text default null, each_seat boolean default false
)
returns table (
    dimension text, name text, seat text, steps bigint, cost_usd float8, unpriced_steps bigint,
    wake_ups bigint, idle_wake_ups bigint, idle_usd float8,
    rebuilt_tokens bigint, rebuild_usd float8
)
language sql stable parallel safe
begin atomic
    with fine as (
        select
            {% for name in all %}{{ dimensions[name].value }} as {{ name }}, {% endfor %}
            seat,
            case when each_seat then seat end as seat_if_asked,
            idle,
            sum(steps) as steps,
            sum(cost_usd) as cost_usd,
            sum(unpriced_steps) as unpriced_steps,
            count(*) filter (where starts_wake_up) as wake_ups,
            sum(rebuilt_tokens) as rebuilt_tokens,
            sum(rebuild_usd) as rebuild_usd
        from opaque_charges(since, until, only_seat)
        group by {% for name in all %}{{ loop.index }}, {% endfor %} seat, idle
    )

    select
        case 0 {% for name in all %} when grouping({{ name }}) then '{{ name }}' {% endfor %} end as dimension,
        -- Steps that rebuilt nothing have an empty name here.
        coalesce(
            to_char(day, 'YYYY-MM-DD'),
            case rebuild_cause when 'none' then '' end
            {% for name in all %}, {{ name }}::text{% endfor %}
        ) as name,
        coalesce(seat, seat_if_asked) as seat,
        sum(steps)::bigint as steps,
        coalesce(sum(cost_usd), 0) as cost_usd,
        sum(unpriced_steps)::bigint as unpriced_steps,
        sum(wake_ups)::bigint as wake_ups,
        coalesce(sum(wake_ups) filter (where idle), 0)::bigint as idle_wake_ups,
        coalesce(sum(cost_usd) filter (where idle), 0) as idle_usd,
        sum(rebuilt_tokens)::bigint as rebuilt_tokens,
        coalesce(sum(rebuild_usd), 0) as rebuild_usd
    from fine
    group by seat_if_asked, grouping sets ({{ of_team | join(", ") }} {% for name in of_seat %}, (seat, {{ name }}){% endfor %});
end;
