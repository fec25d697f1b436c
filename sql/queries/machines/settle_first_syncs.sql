-- Decides, once for each machine, how far back its first sync could see. A client's clean-up deletes files by their
-- age, and each user chooses that age. So whatever ended before the oldest transcript may have been deleted.
update machine as m set seen_from = coalesce(
    (
        select least(greatest(files.oldest, sessions.first_end), m.synced_at)
        from (
            select min(modified_at) as oldest, max(modified_at) as newest
            from transcript_file
            where machine = m.machine and runtime = any(%(runtimes)s::text[])
        ) as files
        cross join lateral (
            select
                min(ended_at) as first_end,
                max(ended_at) as last_end,
                avg((ended_at < files.oldest - interval '1 day')::integer) as share_older_than_the_files
            from context
            where machine = m.machine and runtime = any(%(runtimes)s::text[]) and agent_id is null
        ) as sessions
        -- A clean-up keeps at least a day, so a folder with less than that is taken to be new.
        where sessions.last_end > sessions.first_end + interval '1 day'
            -- An archive, which has no work in the two weeks that a report compares, is taken as it is.
            and sessions.last_end > m.synced_at - interval '14 days'
            -- Files whose times are not those of their sessions are a copy, and say nothing of a clean-up.
            and sessions.share_older_than_the_files < 0.5
            and files.newest > sessions.last_end - interval '1 day'
    ),
    'epoch'
)
where seen_from is null and synced_at is not null
