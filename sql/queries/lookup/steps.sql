-- The latest or the dearest steps that match. A null parameter lets all through. The latest are listed oldest first.
select * from (
    select * from step_costs(%(since)s::timestamptz, %(until)s::timestamptz)
    where (%(seat)s::text is null or seat = %(seat)s)
        and (%(machine)s::text is null or machine = %(machine)s)
        and (%(runtime)s::text is null or runtime = %(runtime)s)
        and (%(repository)s::text is null or repository = %(repository)s)
        and (%(branch)s::text is null or branch = %(branch)s)
        and (%(keys)s::bigint[] is null or context_key = any(%(keys)s::bigint[]))
        and (%(kind)s::text is null or kind = %(kind)s)
        and (%(trigger)s::text is null or trigger = %(trigger)s)
        and (%(agent_type)s::text is null or agent_type = %(agent_type)s)
        and (not %(idle)s or idle)
        and (not %(rebuilds)s or rebuilt_tokens > 0)
        and (not %(boots)s or is_boot)
    order by case when %(dearest)s then cost_usd end desc nulls last, at desc
    limit %(limit)s
) as chosen
order by case when %(dearest)s then cost_usd end desc nulls last, at, context, position;
