-- Decides, once for each machine, how far back its first sync could see. A client's clean-up runs when the client
-- does, and deletes the sessions that ended more than `days` ago. So nothing was taken if the machine has an older
-- session than that. A folder that has not been used for that long is an archive, and counts as whole too.
update machine as m set seen_from = coalesce(
    (
        select max(used.last_at - kept.span)
        from (
            select runtime, make_interval(days => days) as span
            from unnest(%(runtimes)s::text[], %(days)s::integer[]) as cleanup (runtime, days)
        ) as kept
        cross join lateral (
            select min(ended_at) as first_at, least(max(ended_at), m.synced_at) as last_at
            from context
            where machine = m.machine and runtime = kept.runtime and agent_id is null
        ) as used
        where used.last_at > m.synced_at - kept.span and used.first_at > used.last_at - kept.span - interval '1 day'
    ),
    'epoch'
)
where seen_from is null and synced_at is not null
