-- If a week's subject would give the same dollars today, takes its letter to be based on today's steps, so it stands.
update outbox
set steps = %(steps)s
where kind = 'week' and person = '' and key = %(key)s
    and substring(subject from '\$[0-9.,]*[0-9]') = substring(%(subject)s::text from '\$[0-9.,]*[0-9]')
