-- Stores how a sync of one machine went. Only a complete sync extends the machine's coverage.
with lost as (
    insert into lost_span (machine, folder, starts_at, ends_at)
    select %(machine)s, folder, starts_at, max(ends_at)
    from jsonb_to_recordset(%(lost)s::jsonb) as span (folder text, starts_at timestamptz, ends_at timestamptz)
    where starts_at < ends_at
    group by folder, starts_at
    on conflict (machine, folder, starts_at) do update set ends_at = excluded.ends_at
)

update machine set
    attempted_at = %(at)s,
    error = %(error)s::text,
    folders = %(folders)s::jsonb,
    synced_at = greatest(synced_at, case when %(error)s::text is null then %(at)s end),
    first_synced_at = coalesce(first_synced_at, case when %(error)s::text is null then %(at)s end),
    temporary = temporary or %(is_temporary)s,
    last_leap = case
        when %(error)s::text is not null or synced_at > %(at)s - interval '1 hour' then last_leap
        else tstzrange(synced_at, %(at)s)
    end,
    unreadable = %(unreadable)s::text[],
    -- Files that stay unreadable may have been written to ever since the sync before they first were.
    unreadable_from = case
        when %(error)s::text is not null then unreadable_from
        when %(unreadable_to)s::timestamptz is not null
            then least(coalesce(unreadable_from, synced_at), %(unreadable_from)s::timestamptz)
    end,
    unreadable_to = case when %(error)s::text is null then %(unreadable_to)s::timestamptz else unreadable_to end,
    -- A clean-up moves an unread folder's oldest file forward, but the work before that is still missing.
    unread_from = case when %(unread_to)s::timestamptz is not null then least(unread_from, %(unread_from)s) end,
    unread_to = %(unread_to)s
where machine = %(machine)s
