-- Derive gives a context to the machine that loaded it first. Where several machines loaded a session since this
-- sync began, this dates their facts in the given order.
update context_fact set loaded_at = %(since)s + array_position(%(order)s::text[], machine) * interval '1 microsecond'
where loaded_at >= %(since)s
    and machine = any(%(order)s::text[])
    and session_id in (
        select session_id
        from (select distinct session_id from pending) as marked
        where (select min(machine) <> max(machine) from context_fact where session_id = marked.session_id)
    )
