update delivery
set state = 'dropped', reason = 'no longer in the settings'
from outbox
where outbox_id = id and state = 'waiting' and person <> '' and person <> all(%(people)s)
