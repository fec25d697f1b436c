update delivery
set
    state = %(state)s,
    reason = %(reason)s,
    attempted_at = %(at)s,
    attempts = attempts + 1,
    unconfirmed_attempts = unconfirmed_attempts + %(unconfirmed)s
where outbox_id = %(id)s and address = %(address)s
