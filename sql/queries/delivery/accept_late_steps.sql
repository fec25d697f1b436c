-- If a week's letter would have the same subject today, takes it to be based on today's steps, so that it stands.
update outbox
set steps = %(steps)s
where kind = 'week' and person = '' and key = %(key)s and subject = %(subject)s
