-- A newer text replaces the older one. The Message-ID stays.
insert into outbox (kind, key, person, message_id, queued_at, subject, lines, message, steps, complete)
values (
    %(kind)s, %(key)s, %(person)s, %(message_id)s, %(now)s, %(subject)s, %(lines)s, %(message)s, %(steps)s, %(complete)s
)
on conflict (kind, key, person) do update set
    subject = excluded.subject,
    lines = excluded.lines,
    message = excluded.message,
    steps = excluded.steps,
    complete = excluded.complete
returning id
