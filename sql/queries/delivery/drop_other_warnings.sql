update delivery
set state = 'dropped', reason = 'the warning no longer holds'
from outbox
where outbox_id = id and state = 'waiting' and kind = 'warning' and key <> all(%(keys)s)
